// Connections to a Python `Session`. Each is a function that sends an action and resolves to a view.

const HEARTBEAT_INTERVAL_MS = 1000;
// After one of these errors, the session no longer exists.
const DISCONNECTION_ERRORS = ["KernelError", "PythonLoadError", "PythonFatalError"];

function connectToKernel(model) {
  return (...call) =>
    new Promise((resolve, reject) => {
      const id = Math.random(); // every view of the widget receives every reply
      // A kernel that stops during a call never replies, but sending on its comm throws.
      const heartbeatTimer = setInterval(() => sendMessage({}), HEARTBEAT_INTERVAL_MS);

      function stopWaiting() {
        clearInterval(heartbeatTimer);
        model.off("msg:custom", handleReply);
      }

      function handleReply(reply) {
        if (reply.id !== id) return;
        stopWaiting();
        if (reply.error) reject(new Error(reply.error));
        else resolve(reply.view);
      }

      function sendMessage(content) {
        try {
          model.send(content);
        } catch (cause) {
          stopWaiting();
          const message = "The kernel has restarted or stopped. Run the cell again.";
          reject(Object.assign(new Error(message, { cause }), { name: "KernelError" }));
        }
      }

      model.on("msg:custom", handleReply);
      sendMessage({ id, call });
    });
}

// Creates a session in the page's worker, and opens `link` in it.
async function connectToWorker(link) {
  const moduleName = "nnbook.scenes.playground.session";
  const session = await window.nnbook.createPythonObject(moduleName, "Session");
  await session.call("dispatch_action", "open_link", link);
  return (...call) => session.call("dispatch_action", ...call);
}
