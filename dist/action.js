require("./engine.js").action();
