// Keeps the second tap of a double tap from pressing whatever has come under the finger.

let settled;

// ignoreTaps makes the page take no tap or click for a moment. It follows anything that replaces
// what was pressed. The keyboard still works.
function ignoreTaps() {
  const { dataset } = document.documentElement;
  dataset.settling = "";
  clearTimeout(settled);
  settled = setTimeout(() => delete dataset.settling, 600);
}

// Following a link would cut off a form that is on its way.
on("click", "a[href]", (link, event) => {
  const sending = document.querySelector("form[aria-busy] .send");
  if (!sending) return;
  event.preventDefault();
  sending.scrollIntoView({ block: "nearest" });
});

// The tap that opened this page, or that sent a form which was refused, may have been a double one too.
onPage(() => document.querySelector("button.danger, [data-alert]") && ignoreTaps());
