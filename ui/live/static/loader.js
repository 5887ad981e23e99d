// Streamlit runs this on every rerun and change of theme. The rest comes from cacheable routes, once a visit.
/** @param {ComponentCall} call */
export default function ({ parentElement, data, setStateValue }) {
  /** @param {string} name */
  const url = (name) => new URL(`${data.path}/${name}`, location.href).href;

  // The path holds a digest of the code.
  window.hazardlabPath ??= data.path;
  if (data.reloads && data.path !== window.hazardlabPath) location.reload();

  window.hazardlabStyle ??= new Promise((onload) => {
    if (document.getElementById("hl-style")) return onload(null);
    const link = document.createElement("link");
    document.head.append(
      Object.assign(link, { rel: "stylesheet", href: url("style.css"), onload }),
    );
  });

  document.documentElement.dataset.scheme = getComputedStyle(parentElement).colorScheme;
  if (data.module === "panel") parentElement.style.minHeight ||= "25rem";
  parentElement.view ??= Promise.all([
    import(url(`${data.module}.js`)),
    window.hazardlabStyle,
  ]).then(([{ mount }]) => mount(parentElement, data));
  parentElement.view.then((view) =>
    view.refresh?.((settings) => setStateValue("settings", settings), data.scene),
  );

  return () => {
    parentElement.view?.then((view) => view.destroy());
    delete parentElement.view;
  };
}
