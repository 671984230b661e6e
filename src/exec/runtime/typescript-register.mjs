import nodeModule from "node:module";
import * as hooks from "./typescript-hooks.mjs";

// Hooks in the same thread start sooner, but Node 20 has none.
if ("registerHooks" in nodeModule && typeof nodeModule.registerHooks === "function") nodeModule.registerHooks(hooks);
else nodeModule.register("./typescript-hooks.mjs", import.meta.url);
