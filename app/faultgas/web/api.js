// Calls the service, and asks for a key when it wants one. The key lasts as long as the tab.

let asking = null;

function askForKey() {
  const dialog = document.getElementById("key-dialog");
  asking ??= new Promise((resolve) => {
    document.getElementById("key-hint").textContent = sessionStorage.getItem("key")
      ? "That key was not accepted. Try another."
      : "Whoever runs the service can give you one.";
    dialog.returnValue = "";
    dialog.onclose = () => {
      const form = dialog.querySelector("form");
      if (dialog.returnValue) sessionStorage.setItem("key", form.key.value.trim());
      form.reset();
      asking = null;
      resolve(Boolean(dialog.returnValue));
    };
    dialog.showModal();
  });
  return asking;
}

export async function call(path, options = {}) {
  const key = sessionStorage.getItem("key");
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The service did not answer.");
  });
  if (response.status === 401 && (await askForKey())) return call(path, options);
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The service answered ${response.status}.`);
  }
  return response;
}

export const json = async (path, options) => (await call(path, options)).json();

/** A query string from name and value pairs, without the empty ones. */
export const query = (pairs) => `?${new URLSearchParams([...pairs].filter(([, value]) => value !== "" && value != null))}`;

export const assetPath = (id) => `v1/assets/${encodeURIComponent(id)}`;
