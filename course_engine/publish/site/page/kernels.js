// The notebooks' kernels.

import { whenPythonFails } from "./workers.js";

const STOP_MS = 4000; // how long the ■ button may take
const NO_PYTHON = "Python could not be started. Check your network, and then reload the page.";
const STUCK = "Python has not stopped. Restart it, and run your cells again. What you typed is safe.";

export function manageKernels(app, lab) {
  const actions = [{ label: "Reload", callback: () => location.reload() }];
  whenPythonFails(() => lab.Notification.error(NO_PYTHON, { autoClose: false, actions }));
  oneKernelEach(app.serviceManager.sessions);
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id === "notebook:interrupt-kernel") interrupt(app, lab);
  });
}

// JupyterLite would give a lesson and its exercises one kernel, because they have the same name.
function oneKernelEach(sessions) {
  const start = sessions.startNew.bind(sessions);
  sessions.startNew = (options, ...rest) => start({ ...options, name: options.path }, ...rest);
}

// A busy kernel hears no message, but it does look for this file. See course_engine/browser/kernel.py.
async function interrupt(app, lab) {
  const { contents } = app.serviceManager;
  const context = app.shell.currentWidget?.sessionContext;
  const kernel = context?.session?.kernel;
  if (kernel?.status !== "busy") return;
  const path = `.interrupt-${kernel.clientId}`;
  // One long call into C, or a loop that catches the interrupt, cannot be stopped from outside.
  const actions = [{ label: "Restart Python", callback: () => context.restartKernel() }];
  let offer;
  const timer = setTimeout(() => {
    offer = lab.Notification.warning(STUCK, { autoClose: false, actions });
  }, STOP_MS);
  const tidy = () => {
    clearTimeout(timer);
    if (offer) lab.Notification.dismiss(offer);
    kernel.statusChanged.disconnect(tidy);
    contents.delete(path);
  };
  kernel.statusChanged.connect(tidy);
  await contents.save(path, { type: "file", format: "text", content: "stop" });
  if (kernel.status !== "busy") tidy();
}
