// The notebooks' kernels.

export function manageKernels(app) {
  oneKernelEach(app.serviceManager.sessions);
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id === "notebook:interrupt-kernel") interrupt(app);
  });
}

// JupyterLite would give a lesson and its exercises one kernel, because they have the same name.
function oneKernelEach(sessions) {
  const start = sessions.startNew.bind(sessions);
  sessions.startNew = (options, ...rest) => start({ ...options, name: options.path }, ...rest);
}

// A busy kernel hears no message, but it does look for this file. See course_engine/browser/kernel.py.
async function interrupt(app) {
  const { contents } = app.serviceManager;
  const kernel = app.shell.currentWidget?.sessionContext?.session?.kernel;
  if (kernel?.status !== "busy") return;
  const path = `.interrupt-${kernel.clientId}`;
  const tidy = () => {
    kernel.statusChanged.disconnect(tidy);
    contents.delete(path);
  };
  kernel.statusChanged.connect(tidy);
  await contents.save(path, { type: "file", format: "text", content: "stop" });
  if (kernel.status !== "busy") tidy();
}
