"""A route's error reaches the page only while developing."""

import json

import pytest
import streamlit as st

from hazardlab.pages import gamma
from hazardlab.ui.live import Settings
from hazardlab.ui.server.routes import error_handlers


def test_an_error_is_shown_with_its_place_only_when_details_are_asked_for(monkeypatch):
    monkeypatch.setattr(st, "get_option", {"client.showErrorDetails": "none"}.get)
    assert error_handlers() == {}

    monkeypatch.setattr(st, "get_option", {"client.showErrorDetails": "full"}.get)
    with pytest.raises(KeyError) as raised:
        gamma.draw(Settings({}))
    shown = json.loads(error_handlers()[Exception](None, raised.value).body)["message"]
    assert shown.startswith(f"KeyError: 'rate' ({gamma.__file__}, line ")
