// Talking to the server. Any call may turn into a job, which is followed until it ends.

import { askToDownload } from "./downloads.js";
import { Cancelled, Stale } from "./errors.js";

const UNREACHABLE = "The app is not running any more. Start it again, and reload this page: your work is saved.";

/** `onProgress({stage, done, cancel})` is called for as long as the work lasts. A download is asked for first. */
export async function post(path, body = {}, onProgress = () => {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const consent = new URLSearchParams();
  for (;;) {
    const answer = await follow(await send(`${path}?${consent}`, request), onProgress);
    if (!answer.download) return answer;
    consent.append((await askToDownload(answer.download)) ? "allow" : "refuse", answer.download.name);
  }
}

/** Resolves to the result of a job, whichever page started it. */
export async function follow(answer, onProgress) {
  while (answer.job) {
    const job = `jobs/${answer.job}`;
    onProgress({ ...answer, cancel: () => fetch(`api/${job}`, { method: "DELETE" }) });
    answer = await send(job);
  }
  return answer;
}

export async function runningJobs(kind, project = "") {
  return (await send("jobs")).filter((job) => job.kind === kind && job.project === project);
}

export async function send(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  return checked(response.status, await response.json().catch(() => ({})));
}

/** Only XMLHttpRequest reports how much of a body has been sent. `place` names a folder to put the file in. */
export function upload(file, onProgress, place = "") {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const cancel = () => request.abort();
    request.open("PUT", `api/files?${new URLSearchParams({ name: file.name, place })}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress({ stage: file.name, done: loaded / total, cancel });
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Error(`${file.name} could not be copied. Move it into the folder instead.`));
    request.onabort = () => reject(new Cancelled());
    request.send(file);
  }).then((request) => checked(request.status, request.response ?? {}));
}

function checked(status, answer) {
  if (answer.cancelled) throw new Cancelled();
  if (status === 412) throw new Stale(answer.error);
  if (status < 300 || answer.download) return answer;
  throw new Error(answer.error ?? "Something went wrong. The window that started the app has the details.");
}
