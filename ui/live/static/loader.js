// Streamlit runs this on every rerun. The rest comes from cacheable routes, once a visit.
export default function ({ parentElement, data, setStateValue }) {
  const url = (name) => new URL(`${data.path}/${name}`, location.href).href;

  const style = (window.hazardlabStyle ??= new Promise((onload) => {
    const link = document.createElement("link");
    document.head.append(Object.assign(link, { rel: "stylesheet", href: url("panel.css"), onload }));
  }));
  const plotly = import(url("plotly.js"));

  parentElement.style.minHeight ||= "25rem";
  parentElement.panel ??= Promise.all([import(url("panel.js")), style]).then(
    ([{ Panel }]) => new Panel(parentElement, data, url(`frames/${data.name}`), plotly),
  );
  parentElement.panel.then((panel) => panel.refresh((settings) => setStateValue("settings", settings), data.scene));

  return () => {
    parentElement.panel.then((panel) => panel.destroy());
    delete parentElement.panel;
  };
}
