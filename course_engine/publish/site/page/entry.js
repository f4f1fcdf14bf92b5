// What a bundler would make of the extension: JupyterLab calls init, and then get.

(() => {
  const here = document.currentScript.src;
  let shared;
  const borrow = async (name) => (await Object.values(shared[name])[0].get())();
  (window._JUPYTERLAB ??= {})["cards-course"] = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const names = ["@jupyterlab/apputils", "@jupyterlab/coreutils", "@lumino/widgets"];
      names.push("@jupyterlab/settingregistry", "@jupyterlite/services");
      const lab = Object.assign({}, ...(await Promise.all(names.map(borrow))));
      const { plugin } = await import(new URL("plugin.js", here));
      return () => ({ __esModule: true, default: plugin(lab) });
    },
  };
})();
