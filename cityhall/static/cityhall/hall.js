// The little that htmx's attributes cannot say.

const on = (name, handler) => document.addEventListener(name, handler);

function complain(text) {
  const toast = document.createElement("p");
  toast.className = "toast error";
  toast.textContent = text;
  document.getElementById("toasts").replaceChildren(toast);
}

on("keydown", (event) => {
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  if (sends && event.target.matches(".composer textarea")) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
});

on("click", (event) => event.target.closest("[data-close]")?.closest("section").remove());

// A ticked file moves out of the picker, whose list changes with each search.
on("change", ({ target }) => {
  if (!target.matches(".composer [name=documents]")) return;
  const row = target.closest("li");
  target.form.querySelector(".picker[open] [type=search]")?.focus();
  if (target.checked) target.form.querySelector(".picked").append(row);
  else row.remove();
});
on("htmx:afterSwap", ({ target }) => {
  if (!target.matches(".picker ul")) return;
  for (const { value } of document.querySelectorAll(".picked input")) target.querySelector(`li:has([value="${value}"])`)?.remove();
});
on("focusin", ({ target }) => {
  if (target.matches(".composer textarea")) target.form.querySelector(".picker").open = false;
});

// What was typed stays in the form unless the server has taken it.
on("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (successful && elt.matches(".composer")) {
    elt.elements.text.value = "";
    document.querySelector(".scroll")?.scrollTo(0, 0);
  }
  if (elt.matches(".dropzone")) elt.reset();
});

on("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type") === "application/json";
  complain(explained ? JSON.parse(xhr.responseText).detail : `That did not work (${xhr.status}). Reload the page and try again.`);
});
on("htmx:sendError", () => complain("City Hall cannot be reached. Try again in a moment."));
on("htmx:wsClose", () => document.body.classList.add("is-offline"));
on("htmx:wsOpen", () => document.body.classList.remove("is-offline"));
