import { findAider } from "../../src/tools/aider/install.js";

export async function setup() {
  await findAider(undefined, console.error);
}
