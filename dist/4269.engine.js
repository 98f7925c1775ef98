"use strict";exports.id=4269,exports.ids=[4269],exports.modules={44269:(function(e,t,n){n.d(t,{toMarkdown:()=>r.l});var r=n(18195)})};
