// Each contract has inputs of its own. Only they are replaced, so that a pasted document stays.

import { ask } from "./server.js";

const form = document.getElementById("try");
const choice = form.elements.contract;

choice.addEventListener("change", async () => {
  const contract = choice.value;
  const { page } = await ask(`?${new URLSearchParams({ contract })}`);
  const inputs = page?.getElementById("inputs");
  if (inputs && choice.value === contract) document.getElementById("inputs").replaceWith(inputs);
});

const button = form.querySelector("button");
form.addEventListener("submit", () => (button.disabled = true));
addEventListener("pageshow", () => (button.disabled = false));
