import { findAider } from "../../src/aider/install.js";

export async function setup() {
  await findAider(undefined, console.error);
}
