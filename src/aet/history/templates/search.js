const form = document.getElementById("filters");
const tasks = [...document.querySelectorAll("details.task")].map((node) => [node, node.dataset.words.toLowerCase()]);

function filter() {
  const words = form.elements.search.value.toLowerCase().split(/\s+/);
  const status = form.elements.status.value;
  let shown = 0;
  for (const [node, text] of tasks) {
    node.hidden = (status !== "" && node.dataset.status !== status) || !words.every((word) => text.includes(word));
    shown += !node.hidden;
  }
  form.elements.shown.value = `${shown} / ${tasks.length}`;
  document.getElementById("no-match").hidden = shown > 0;
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
for (const link of document.querySelectorAll("a.path")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    form.elements.search.value = link.textContent;
    form.elements.search.focus();
    filter();
  });
}
filter();
