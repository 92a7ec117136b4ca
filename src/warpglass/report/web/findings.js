// The buttons that show one kind of finding at a time.

const kindButtons = document.querySelectorAll("#kinds button");

function showKind(kind) {
  for (const button of kindButtons) button.setAttribute("aria-pressed", button.dataset.kind === kind);
  for (const finding of document.querySelectorAll("article")) {
    finding.hidden = kind !== "" && finding.dataset.kind !== kind;
  }
}

for (const button of kindButtons) button.addEventListener("click", () => showKind(button.dataset.kind));
document.getElementById("kinds")?.removeAttribute("hidden");
