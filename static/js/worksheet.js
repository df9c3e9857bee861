// The controls above a worksheet.

document.querySelector("[data-prints]").addEventListener("click", () => print());
document.querySelector("[data-sends-changes]").addEventListener("change", ({ target }) => target.form.submit());
