import { CONTRACT, listObligations } from "./obligations.mjs";

const obligations = listObligations();
console.log([`VDMJ accepts ${CONTRACT}. Its proof obligations:`, ...obligations.map(({ text }) => text)].join("\n\n"));
