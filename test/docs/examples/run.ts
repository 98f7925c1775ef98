import { testBlocks } from "./kinds.js";

testBlocks("slow");
