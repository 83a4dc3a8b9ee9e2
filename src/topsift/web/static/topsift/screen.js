// The screening page: keys, and the guards that keep a record from being decided unseen.
"use strict";

// Nobody reads a title this fast: an earlier press was meant for the record before.
const GLANCE = 200; // milliseconds

const byId = (id) => document.getElementById(id);
const bar = byId("bar");
let glance;
let attempt; // the form and button last sent, for a retry
let keepFocus = false;

const isReady = () => "ready" in bar.dataset;

function setReady(ready) {
  bar.toggleAttribute("data-ready", ready);
  for (const button of bar.querySelectorAll("[form]")) {
    button.ariaDisabled = String(!ready || !button.form);
  }
}

function recordShown() {
  clearTimeout(glance);
  setReady(false);
  glance = setTimeout(() => setReady(true), GLANCE);
}

function keyName(event) {
  // On a Cyrillic or Greek layout, go by the key's place.
  const latin = /^[ -~]$/.test(event.key);
  return (latin ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") byId("heading").focus({ preventScroll: true });
    return;
  }
  if (preferences.get("keys") === "off") return;
  const control = document.querySelector(`[data-key="${CSS.escape(keyName(event))}"]`);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return;
  if (control.matches("textarea, input[type=text]")) control.focus();
  else control.click();
});

on("click", "[form=decision], [form=undo]", (button, event) => {
  // After a mouse click the focus leaves the button, or Space would decide instead of scroll.
  if (event.detail) byId("heading").focus({ preventScroll: true });
  if (!isReady()) event.preventDefault();
  else keepFocus = document.activeElement === button && bar.contains(button);
});

// The buttons outlive the forms that they send, so htmx cannot tell which one was pressed.
on("htmx:configRequest", "#decision, #undo", (form, event) => {
  const button = event.detail.triggeringEvent.submitter;
  if (button.name) event.detail.parameters[button.name] = button.value;
  attempt = { form, button };
});

on("htmx:beforeRequest", "#decision, #undo", () => {
  setReady(false);
  bar.ariaBusy = "true";
  // Typing that began now would lose its field, and its letters would become shortcuts.
  byId("notes")?.setAttribute("inert", "");
});

for (const type of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  on(type, "#decision, #undo", (form, event) => {
    const what = form.id === "undo" ? "Not undone." : "This decision was not saved.";
    byId("unsaved-text").textContent = `${what} ${failureCause(event.detail.xhr)}`;
    byId("unsaved").hidden = false;
    byId("notes")?.removeAttribute("inert");
    bar.ariaBusy = null;
    setReady(true);
  });
}

byId("retry").addEventListener("click", () => {
  if (isReady() && !byId("unsaved").hidden) attempt.form.requestSubmit(attempt.button);
});

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id === "why") event.target.scrollIntoView({ block: "nearest" });
  if (event.target.id !== "current") return;
  byId("unsaved").hidden = true;
  byId("messages").replaceChildren();
  bar.ariaBusy = null;
  scrollTo(0, 0);
  if (!keepFocus) byId("heading").focus({ preventScroll: true });
  recordShown();
});

on("input", "#notes", (notes) => {
  notes.elements.edited.value = "yes";
  byId("note-state").textContent = "";
});

recordShown();
