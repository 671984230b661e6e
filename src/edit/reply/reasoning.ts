export { splitReasoning } from "../answer.js";
