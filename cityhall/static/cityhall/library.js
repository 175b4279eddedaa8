// Sends dropped files one by one, so that each has the size limit to itself and shows up at once.

let uploads = Promise.resolve();

async function upload(form, file, label) {
  const megabytes = Number(document.getElementById("shelf").dataset.maxMegabytes);
  if (file.size > megabytes * 2 ** 20) {
    refuse(`${file.name} is larger than the limit of ${megabytes} MB.`);
    return;
  }
  form.querySelector(".at-work").textContent = label;
  await htmx
    .ajax("post", form.getAttribute("hx-post"), { source: form, values: { file } })
    .catch(() => refuse(`${file.name} could not be sent.`));
}

function refuse(text) {
  const line = document.createElement("p");
  line.className = "problem";
  line.textContent = text;
  document.getElementById("refusals").append(line);
}

document.addEventListener("change", (event) => {
  if (!event.target.matches(".dropzone [multiple]")) return;
  event.stopPropagation(); // htmx would send them all in one request
  const { form, files: [...files] } = event.target;
  form.reset();
  document.getElementById("refusals").replaceChildren();
  files.forEach((file, index) => {
    uploads = uploads.then(() => upload(form, file, `Uploading ${index + 1} of ${files.length}…`));
  });
}, { capture: true });

document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (successful && elt.matches("[data-reset]")) elt.reset();
});
