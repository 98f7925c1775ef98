"use strict";exports.id=3976,exports.ids=[3976],exports.modules={40421:(function(e,t,n){n.d(t,{A:()=>l,t:()=>c});var r=n(73024),i=n(76760),a=n(73136),o=n(15211);let s=[{subpath:`.`,name:`sdk`,types:`sdk/index.js`},{subpath:`./testing`,name:`testing`,types:`testing/index.js`},{subpath:`./hook-protocol`,name:`hook-protocol`,types:`hook/protocol.js`}];function c(e,{withTypes:t=!1}={}){let n=(0,i.join)(e,`node_modules`,`steergate`);(0,r.mkdirSync)(n,{recursive:!0});let c=(e,t)=>(0,r.writeFileSync)((0,i.join)(n,e),`export * from ${JSON.stringify(t)};\n`);for(let{name:e,types:n}of s)c(`${e}.mjs`,(0,a.pathToFileURL)((0,o.rk)(`${e}.mjs`)).href),t&&c(`${e}.d.mts`,(0,o.rk)(`types`,`src`,n));let l=Object.fromEntries(s.map(({subpath:e,name:t})=>[e,`./${t}.mjs`]));(0,r.writeFileSync)((0,i.join)(n,`package.json`),JSON.stringify({name:`steergate`,exports:l}))}async function l(e){let t=(0,a.pathToFileURL)((0,o.rk)(`sdk.mjs`)).href,n=Object.keys((await require("./import.js")(t)).z).map(e=>`const _${e} = zod.${e}; export { _${e} as ${e} };`),s=(0,i.join)(e,`node_modules`,`zod`);(0,r.mkdirSync)(s,{recursive:!0}),(0,r.writeFileSync)((0,i.join)(s,`zod.mjs`),[`import { z as zod } from ${JSON.stringify(t)};`,...n].join(`
`)),(0,r.writeFileSync)((0,i.join)(s,`package.json`),JSON.stringify({exports:{".":`./zod.mjs`,"./v4":`./zod.mjs`}}))}}),83976:(function(e,t,n){n.d(t,{scaffoldPlugin:()=>c});var r=n(73024),i=n(76760),a=n(87222),o=n(40421);let s=/^[a-z][a-z0-9-]*$/;function c(e,t,n){if(!s.test(e))throw new a.ue(`bad-name`,`${JSON.stringify(e)} cannot be a plugin's name.`,`Use lower-case letters, digits and hyphens, such as acme-checks.`);let o=[``,`.js`,`.mjs`,`.cjs`,`.ts`,`.mts`,`.test.mjs`].map(n=>(0,i.join)(t,e+n)).find(r.existsSync);if(o)throw new a.ue(`already-exists`,`${o} already exists.`,`Choose another name.`);let c=`${e}:no-todo`,u={[(0,i.join)(t,`${e}.${n}`)]:d(e,c),[(0,i.join)(t,`${e}.test.mjs`)]:f(`${e}.${n}`)};(0,r.mkdirSync)(t,{recursive:!0});for(let[e,t]of Object.entries(u))(0,r.writeFileSync)(e,t);return l((0,i.dirname)(t)),{files:Object.keys(u),id:c}}function l(e){u(e)||((0,o.t)(e,{withTypes:!0}),(0,r.writeFileSync)((0,i.join)(e,`node_modules`,`steergate`,`.gitignore`),`*
`))}function u(e){return(0,r.existsSync)((0,i.join)(e,`node_modules`,`steergate`,`dist`))?!0:(0,i.dirname)(e)!==e&&u((0,i.dirname)(e))}function d(e,t){return`import { definePlugin, defineValidator } from "steergate";

export const noTodo = defineValidator({
  id: "${t}",
  category: "contract",
  description: "No new TODO comments",
  async run(ctx) {
    const findings = [];
    for (const file of ctx.change.files) {
      for (const { line, text } of await file.addedLines()) {
        if (/(\\/\\/|#)\\s*TODO\\b/.test(text)) {
          findings.push({ path: file.path, line, message: "Finish this, or file an issue and remove the comment." });
        }
      }
    }
    return { passed: findings.length === 0, summary: \`New TODO comments: \${findings.length}\`, findings };
  },
});

export default definePlugin({ name: "${e}", version: "0.1.0", validators: [noTodo] });
`}function f(e){return`import { test } from "node:test";
import { testValidator } from "steergate/testing";
import { noTodo } from "./${e}";

const comment = ["//", "TODO: handle errors\\n"].join(" ");

testValidator(test, noTodo, [
  {
    name: "reports a new comment",
    before: { "app.js": "run();\\n" },
    after: { "app.js": \`run();\\n\${comment}\` },
    findings: [{ path: "app.js", line: 2 }],
  },
  {
    name: "leaves an old one alone",
    before: { "app.js": comment },
    after: { "app.js": \`\${comment}run();\\n\` },
    findings: [],
  },
]);
`}})};
