"use strict";exports.id=392,exports.ids=[392],exports.modules={68011:(function(e,t,n){let r=n(96782);e.exports=(e,t,n)=>{try{t=new r(t,n)}catch{return!1}return t.test(e)}})};
