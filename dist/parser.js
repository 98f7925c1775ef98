require("./engine.js").parser();
