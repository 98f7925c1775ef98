export { type Example, type ExpectedFinding, type Files, runValidator, testValidator } from "./tester.js";
