// Behaviour that any page can ask for with a data attribute.
"use strict";

const NO_ANSWER = "Topsift did not answer. Check that it is still running.";

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function showFailure(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad" });
  notice.textContent = text;
  document.getElementById("messages").replaceChildren(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function failureCause(xhr) {
  if (xhr.status === 413) return "That is more than this server takes at once. Send fewer files.";
  if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return xhr.responseText;
  return NO_ANSWER;
}

// The secret has become a cookie by now: keep it out of the address bar and of bookmarks.
{
  const address = new URL(location);
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
}

on("click", "[data-switch-theme]", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  preferences.set("theme", (preferences.get("theme") ?? system) === "dark" ? "light" : "dark");
});

for (const box of document.querySelectorAll("[data-preference]")) {
  box.checked = preferences.get(box.dataset.preference) !== "off";
}
on("change", "[data-preference]", (box) => {
  preferences.set(box.dataset.preference, box.checked ? "on" : "off");
});

on("click", "[data-copy]", async (button) => {
  const source = document.querySelector(button.dataset.copy);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // Browsers offer no clipboard over plain HTTP, except on this machine.
  await navigator.clipboard?.writeText(source.value ?? source.textContent.trim());
  button.textContent = navigator.clipboard ? "Copied" : "Selected: now copy";
});

on("click", "[data-dialog]", (button) => {
  const dialog = document.querySelector(button.dataset.dialog);
  // What it loaded last time was about another record.
  const loading = Object.assign(document.createElement("progress"), { ariaLabel: "Loading" });
  dialog.querySelector("[data-loaded]")?.replaceChildren(loading);
  dialog.showModal();
});

on("submit", "form[data-confirm]", (form, event) => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
});

// Leaving the page would lose what has been typed into a guarded form, so the browser asks first.
for (const type of ["input", "htmx:responseError", "htmx:sendError"]) {
  on(type, "form[data-guard]", (form) => (form.dataset.guard = "unsaved"));
}
on("submit", "form[data-guard]", (form) => (form.dataset.guard = ""));
addEventListener("beforeunload", (event) => {
  if (document.querySelector("[data-guard=unsaved]")) event.preventDefault();
});

// The button of a form that is slow to answer starts to spin.
on("submit", "form[method=post]:not([hx-post])", (form, { submitter, defaultPrevented }) => {
  if (submitter && !defaultPrevented) setTimeout(() => (submitter.ariaBusy = "true"), 200);
});

// A held Enter or the second half of a double click would act on whatever takes the button's place.
on("keydown", "button", (button, event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
on("click", "button", (button, event) => {
  if (event.detail > 1 && button.type === "submit") event.preventDefault();
});

// Files dropped on a zone, or chosen in it, are sent at once.
on("dragover", ".dropzone", (zone) => zone.classList.add("over"));
on("dragleave", ".dropzone", (zone) => zone.classList.remove("over"));
on("change", ".dropzone input", (input) => input.files.length && input.form.requestSubmit());
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault(); // or the browser would leave the app to show the file
  const input = document.querySelector(".dropzone input");
  if (!input) return;
  input.files = event.dataTransfer.files;
  input.form.requestSubmit();
});

on("htmx:xhr:progress", "[data-upload]", (form, { detail }) => {
  const bar = form.querySelector("progress");
  // Once all is sent, the bar shows only that the server is at work.
  if (detail.loaded < detail.total) bar.value = detail.loaded / detail.total;
  else bar.removeAttribute("value");
});
// Emptied, so that choosing the same file again after a refusal counts as a change.
on("htmx:afterRequest", "[data-upload]", (form) => (form.querySelector("[type=file]").value = ""));

// A file that has been written for this page goes straight to the browser's downloads.
on("htmx:load", "p:has([data-follow])", (note) => note.querySelector("[data-follow]").click());

for (const type of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(type, (event) => {
    if (!event.target.closest("[data-own-errors]")) showFailure(failureCause(event.detail.xhr));
  });
}

document.querySelector(".tabs [aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
