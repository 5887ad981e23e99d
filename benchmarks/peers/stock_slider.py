"""The peer: the gamma lesson's four charts, with st.slider and st.plotly_chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
k = st.slider("k", 0.1, 6.0, 1.0, 0.1)
t, u = np.linspace(0, 20, 64), np.linspace(0.01, 2.5, 48)
hazards = [0.1 * r / (1 + 0.1 * r * t / k) for r in (1, 2)]
charts = [
    (t, [hazards[1] / hazards[0], np.full_like(t, 2)]),
    (u, [u ** (k - 1) * np.exp(-(k + 0.5 * r) * u) for r in (1, 2)]),
    (t, hazards),
    (t, [(1 + 0.1 * r * t / k) ** -k for r in (1, 2)]),
]
for cell, (x, curves) in zip([*st.columns(2), *st.columns(2)], charts, strict=True):
    figure = go.Figure([go.Scatter(x=x, y=y) for y in curves])
    cell.plotly_chart(figure.update_layout(margin={"t": 10, "b": 40}), height=260)
