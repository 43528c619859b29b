const PATIENCE_MS = 30_000;

/** Whether no answer came from Assay itself, so that the request may or may not have been carried out. */
export const isLost = (status) => status === 0 || status >= 500;

/** Post the fields or, with none, get the address. It never throws: status 0 means that no answer came. */
export async function ask(url, fields, { keepalive = false } = {}) {
  try {
    const response = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { "X-Requested-With": "fetch" },
      signal: AbortSignal.timeout(PATIENCE_MS),
      keepalive,
    });
    const [text, type] = [await response.text(), response.headers.get("Content-Type") ?? ""];
    return {
      status: response.status,
      location: response.headers.get("Location"),
      page: type.startsWith("text/html") ? new DOMParser().parseFromString(text, "text/html") : null,
      json: type.startsWith("application/json") ? JSON.parse(text) : null,
      trouble: type.startsWith("text/plain") ? text : `The server answered with status ${response.status}.`,
    };
  } catch {
    return { status: 0, trouble: "Assay can’t be reached." };
  }
}
