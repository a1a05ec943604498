// Talking to the server. Any call may turn into a job, which is followed until it ends.

const UNREACHABLE = "The app is not running any more. Start it again, and reload this page: your work is saved.";

export class Cancelled extends Error {}

/** `onProgress({stage, done, cancel})` is called for as long as the work lasts. */
export async function post(path, body = {}, onProgress = () => {}) {
  const headers = { "Content-Type": "application/json" };
  let answer = await send(path, { method: "POST", headers, body: JSON.stringify(body) });
  while (answer.job) {
    const job = `jobs/${answer.job}`;
    onProgress({ ...answer, cancel: () => fetch(`api/${job}`, { method: "DELETE" }) });
    answer = await send(job);
  }
  return answer;
}

export async function send(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  return checked(response.ok, await response.json().catch(() => ({})));
}

/** Only XMLHttpRequest reports how much of a body has been sent. */
export function upload(file, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const cancel = () => request.abort();
    request.open("PUT", `api/files?${new URLSearchParams({ name: file.name })}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress({ stage: file.name, done: loaded / total, cancel });
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Error(`${file.name} could not be copied. Move it into the folder instead.`));
    request.onabort = () => reject(new Cancelled());
    request.send(file);
  }).then((request) => checked(request.status === 200, request.response ?? {}));
}

function checked(ok, answer) {
  if (answer.cancelled) throw new Cancelled();
  if (!ok) throw new Error(answer.error ?? "Something went wrong. The window that started the app has the details.");
  return answer;
}
