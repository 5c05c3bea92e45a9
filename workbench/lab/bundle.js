// Code generated from extension/src by `go test ./workbench/lab -update`. DO NOT EDIT.
"use strict";(()=>{var Ot=Object.create;var _=Object.defineProperty;var jt=Object.getOwnPropertyDescriptor;var Nt=Object.getOwnPropertyNames;var Lt=Object.getPrototypeOf,_t=Object.prototype.hasOwnProperty;var p=(n,e,t)=>()=>{if(t)throw t[0];try{return n&&(e=n(n=0)),e}catch(r){throw t=[r],r}};var y=(n,e)=>()=>{try{return e||n((e={exports:{}}).exports,e),e.exports}catch(t){throw e=0,t}},me=(n,e)=>{for(var t in e)
_(n,t,{get:e[t],enumerable:!0})},he=(n,e,t,r)=>{if(e&&typeof e=="object"||typeof e=="function")for(let o of Nt(e))!_t.call(
n,o)&&o!==t&&_(n,o,{get:()=>e[o],enumerable:!(r=jt(e,o))||r.enumerable});return n};var u=(n,e,t)=>(t=n!=null?Ot(Lt(n)):{},he(e||!n||!n.__esModule?_(t,"default",{value:n,enumerable:!0}):t,n)),b=n=>he(_({},
"__esModule",{value:!0}),n);var g={};me(g,{loadSharedModules:()=>J,sharedModule:()=>Dt});async function J(n){await Promise.all($t.map(async e=>{let t=Object.
values(n[e]??{}),r=t.find(o=>o.loaded)??t[0];if(r){let o=await r.get();fe.set(e,o())}}))}function Dt(n){let e=fe.get(n);
if(!e)throw new Error(`Assay's extension needs ${n}, which was not loaded`);return e}var $t,fe,f=p(()=>{"use strict";$t=
["@codemirror/language","@codemirror/state","@codemirror/view","@jupyterlab/apputils","@jupyterlab/codemirror","@jupyter\
lab/completer","@jupyterlab/coreutils","@jupyterlab/fileeditor","@jupyterlab/notebook","@jupyterlab/rendermime","@jupyte\
rlab/services","@lumino/widgets"],fe=new Map});var T=y((ur,ge)=>{ge.exports=(f(),b(g)).sharedModule("@jupyterlab/notebook")});var V=y((pr,ye)=>{ye.exports=(f(),b(g)).sharedModule("@jupyterlab/services")});var ve=y((mr,be)=>{be.exports=(f(),b(g)).sharedModule("@lumino/widgets")});function P(n,e){n.forEach(e),n.widgetAdded.connect((t,r)=>{e(r)})}function x(n){return n.model?.defaultKernelName==="ass\
ay"||n.model?.defaultKernelLanguage==="starlark"}var R=p(()=>{"use strict"});function G(n){return n.data[Y]?.comm}function zt(n,e){return Array.from({length:n.length},(t,r)=>G(n.get(r))).indexOf(e)}
async function Ft(n,e,t){let r={comm_id:t,data:{method:"assay.reopen"}},o=$.KernelMessage.createMessage({msgType:"comm_m\
sg",channel:"shell",session:n.clientId,content:r}),i=n.sendShellMessage(o,!1,!1),s=!1;return i.onIOPub=a=>{let c=e.isDisposed?
-1:zt(e,t);if(c<0||!($.KernelMessage.isDisplayDataMsg(a)||$.KernelMessage.isUpdateDisplayDataMsg(a)))return;let{data:l,metadata:d}=a.
content,v=Y in l?c:c+1;v<e.length&&e.set(v,{output_type:"display_data",data:l,metadata:d}),s=!0},await i.done,s}async function Ht(n,e,t){
for(let r=0;r<Wt&&!n.hasComm(t);r++){if(!await Ft(n,e,t))return;await new Promise(o=>setTimeout(o,qt))}}async function Bt(n){
await Promise.all([n.context.ready,n.sessionContext.ready]);let e=n.sessionContext.session?.kernel;if(!e?.handleComms||!x(
n))return;let t=[];for(let r of n.context.model.cells){let o=r.type==="code"?r.outputs:void 0;for(let i=0;o&&i<o.length;i++){
let s=G(o.get(i));s!==void 0&&t.push(Ht(e,o,s))}}await Promise.allSettled(t)}var we,$,ke,Y,xe,Wt,qt,K,Se,Me=p(()=>{"use \
strict";we=u(T(),1),$=u(V(),1),ke=u(ve(),1);R();Y="application/vnd.assay.controls+json",xe="application/vnd.jupyter.widg\
et-view+json",Wt=10,qt=1e3;K=class extends ke.Panel{constructor(t){super();this.notebook=t;this.addClass("assay-controls")}notebook;async renderModel(t){
let{rendermime:r}=this.notebook.content,o=this.notebook.sessionContext.session?.kernel?.hasComm(G(t)??"")??!1,i=r.getFactory(
xe)!==void 0,s=r.createRenderer(o&&i?xe:"text/plain");for(let a of[...this.widgets])a.dispose();this.addWidget(s),await s.
renderModel(t)}};Se={id:"assay-lab:controls",autoStart:!0,requires:[we.INotebookTracker],activate(n,e){P(e,t=>{let o={safe:!0,
mimeTypes:[Y],createRenderer:()=>new K(t)};t.content.rendermime.addFactory(o,-20),Bt(t)})}}});var Pe=y((yr,Te)=>{Te.exports=(f(),b(g)).sharedModule("@jupyterlab/completer")});var Ce=y((br,Re)=>{Re.exports=(f(),b(g)).sharedModule("@codemirror/language")});var D=y((vr,Ie)=>{Ie.exports=(f(),b(g)).sharedModule("@jupyterlab/codemirror")});var Ae,Ee=p(()=>{Ae={uclid:"assert assume axiom bmc boolean call case check const control datatype default define else e\
nsures enum esac exists false finite_exists finite_forall for forall function group havoc history if import in induction\
 init input instance integer invariant lambda macro modifies module next noinline old output past predicate print_cex pr\
int_results procedure property range real record requires returns sharedvar skip then true type unroll var verify while",
verilog:"always always_comb always_ff always_latch and assert assign assume automatic begin bind bit byte case casex cas\
ez cover default defparam disable else end endcase endfunction endgenerate endinterface endmodule endpackage endproperty\
 endsequence endtask enum for forever function generate genvar if iff import initial inout input int integer interface l\
ocalparam logic modport module negedge not or output package packed parameter posedge priority property reg repeat retur\
n sequence signed struct task throughout typedef unique unsigned until while wire within",smt2:"Array BitVec Bool Int Re\
al and as assert check-sat check-sat-assuming concat declare-const declare-datatypes declare-fun declare-sort define-fun\
 define-sort distinct exists exit extract false forall get-model get-unsat-core get-value ite let not or pop push select\
 set-info set-logic set-option store true xor"}});function C(n){return Ae[n].split(" ")}function Oe(n,e){if(n.sol()&&n.match(/^%%\w+.*/))return"meta";if(n.sol()&&e.block&&
/^\s*[^\s)\]}]/.test(n.string)&&(e.block={inner:n.indentation(),...e.block}),n.eatSpace())return null;if(n.match(/^"[^"]*"?/))
return"string";if(n.eat(/[([{]/))return e.block={outer:n.indentation(),parent:e.block},"bracket";if(n.eat(/[)\]}]/))return e.
block=e.block?.parent,"bracket"}function je(n,e){n.skipTo(e.closing)?(n.match(e.closing),e.closing=""):n.skipToEnd()}function _e(){
let n=new Set(C("uclid"));return{...Ne,name:"uclid",languageData:{commentTokens:{line:"//",block:{open:"/*",close:"*/"}},
closeBrackets:Le,indentOnInput:/^\s*[)\]}]$/},token(e,t){if(!t.closing&&e.match("/*")&&(t.closing="*/"),t.closing)return je(
e,t),"comment";if(e.match(/^\/\/.*/))return"comment";let r=Oe(e,t);return r!==void 0?r:e.match(/^\d\w*(\.\d+)?/)?"number":
e.match(/^[A-Za-z_]\w*/)?n.has(e.current())||/^bv\d+$/.test(e.current())?"keyword":"variableName":/[-+*/%<>=!&|^~']/.test(
e.next()??"")?"operator":null}}}function $e(){let n=new Set(C("smt2"));return{...Ne,name:"smt2",languageData:{commentTokens:{
line:";"},closeBrackets:Le,wordChars:"-"},token(e,t){if(!t.closing&&e.eat("|")&&(t.closing="|"),t.closing)return je(e,t),
"variableName";if(e.match(/^;.*/))return"comment";let r=Oe(e,t);if(r!==void 0)return r;e.eatWhile(/[^\s()";|]/)||e.next();
let o=e.current();return/^(\d|#[xb])/.test(o)?"number":n.has(o)?"keyword":o.startsWith(":")?"meta":"variableName"}}}var Ne,
Le,X=p(()=>{"use strict";Ee();Ne={startState:()=>({block:void 0,closing:""}),indent({block:n},e,t){if(!n||/^[)\]}]/.test(
e))return n?.outer??0;let r=n.parent?.inner===void 0?0:n.parent.inner-n.parent.outer;return n.inner??n.outer+(r>0?r:t.unit)}},
Le={brackets:["(","[","{",'"']}});function Jt(n){let{cells:e,metadataChanged:t}=n.context.model,r=new WeakSet,o=()=>{for(let i of e){let s=()=>{Vt(n,i)};r.
has(i)||(r.add(i),i.sharedModel.changed.connect(s,n),i.mimeTypeChanged.connect(s,n)),s()}};e.changed.connect(o,n),t.connect(
o,n),o()}function Vt(n,e){if(e.isDisposed||e.type!=="code")return;let t=/^\s*(?:%%time\s+)?%%(\w+)/.exec(e.sharedModel.getSource())?.[1]??
"",r=x(n)?De.get(t):void 0;r!==void 0?e.mimeType=r:[...De.values()].includes(e.mimeType)&&(e.mimeType=n.content.codeMimetype)}
var I,We,qe,S,De,ze,Z=p(()=>{"use strict";I=u(Ce(),1),We=u(D(),1),qe=u(T(),1);R();X();S={uclid:"text/x-uclid",smt2:"text\
/x-smt2",verilog:"text/x-systemverilog"},De=new Map([...Object.entries(S),["counterexample","text/plain"]]),ze={id:"assa\
y-lab:languages",autoStart:!0,requires:[We.IEditorLanguageRegistry,qe.INotebookTracker],activate(n,e,t){e.addLanguage({name:"\
UCLID5",mime:S.uclid,extensions:["ucl"],support:new I.LanguageSupport(I.StreamLanguage.define(_e()))}),e.addLanguage({name:"\
SMT-LIB",mime:S.smt2,extensions:["smt2"],support:new I.LanguageSupport(I.StreamLanguage.define($e()))}),e.addLanguage({name:"\
Starlark",mime:"text/x-starlark",extensions:["star"],async load(){let r=await e.getLanguage("text/x-python");if(!r?.support)
throw new Error("JupyterLab has no mode for Python");return r.support}}),P(t,Jt)}}});function He(n){return n.session?void 0:Kt.get(n.editor?.model.mimeType??"")}function Yt({text:n,offset:e},t){let r=He(t);
if(!r)return{start:e,end:e,items:[]};let o=n.slice(n.lastIndexOf(`
`,e-1)+1,e),i=new RegExp(`${r.word.source}$`).exec(o)?.[0]??"",s=e-i.length,a=`${n.slice(0,s)} ${n.slice(e)}`.match(r.word)??
[],c=[...new Set([...a,...r.keywords])].filter(l=>l.startsWith(i)).map(l=>({label:l,type:r.keywords.includes(l)?"keyword":
"instance"}));return{start:s,end:e,items:c}}var Fe,Kt,Be,Ue=p(()=>{"use strict";Fe=u(Pe(),1);Z();X();Kt=new Map([[S.uclid,
{keywords:C("uclid"),word:/[A-Za-z_]\w*/g}],[S.verilog,{keywords:C("verilog"),word:/[A-Za-z_$][\w$]*/g}],[S.smt2,{keywords:C(
"smt2"),word:/[A-Za-z_][\w.-]*/g}]]);Be={id:"assay-lab:completion",autoStart:!0,requires:[Fe.ICompletionProviderManager],
activate(n,e){e.registerProvider({identifier:"assay-lab:models",rank:600,isApplicable:t=>Promise.resolve(He(t)!==void 0),
fetch:(t,r)=>Promise.resolve(Yt(t,r))})}}});var Ve=y((Ir,Je)=>{Je.exports=(f(),b(g)).sharedModule("@codemirror/state")});var Ye=y((Er,Ke)=>{Ke.exports=(f(),b(g)).sharedModule("@codemirror/view")});function q(n,e,t){let{doc:r}=n.state,o=r.line(Math.max(1,Math.min(e.line,r.lines))),i=Array.from(o.text).slice(0,e.column-
1).join(""),s=o.text.slice(i.length),a=/^\s*(\w+|\S)/u.exec(s)?.[0],c=s.startsWith("(")?/\w+$/.exec(i)?.[0]??"":"",l=a?o.
from+i.length+a.length:r.sliceString(0,o.to).trimEnd().length,d=l-(a?.trimStart().length??1)-c.length;if(d<0)return;n.state.
field(Ge,!1)||n.dispatch({effects:j.StateEffect.appendConfig.of(Ge)});let v=w.Decoration.mark({class:"assay-error",attributes:{
title:t}});n.dispatch({effects:W.of(w.Decoration.set(v.range(d,l)))})}function Xe(n){n.dispatch({effects:W.of(w.Decoration.
none)})}var j,w,W,Ge,Q=p(()=>{"use strict";j=u(Ve(),1),w=u(Ye(),1),W=j.StateEffect.define(),Ge=j.StateField.define({create:()=>w.Decoration.
none,update(n,e){let t=e.effects.find(r=>r.is(W));return t?.is(W)?t.value:e.docChanged?w.Decoration.none:n},provide:n=>w.EditorView.
decorations.from(n)})});function Zt(n){let e,t=i=>{clearTimeout(e),e=setTimeout(r,Xt,i)},r=i=>{let s=n.sessionContext.session?.kernel;if(i.isDisposed||
!s?.handleComms)return;if(s.status!=="idle"){t(i);return}let a=i.model.sharedModel.getSource(),c=s.createComm(Gt);c.onClose=
({content:l})=>{let{fault:d}=l.data;d&&!i.isDisposed&&i.editor instanceof Ze.CodeMirrorEditor&&i.model.sharedModel.getSource()===
a&&q(i.editor.editor,d,d.message)},c.open({code:a})},o;n.content.activeCellChanged.connect((i,s)=>{o=s?.model.sharedModel.
getSource()}),n.content.modelContentChanged.connect(()=>{let i=n.content.activeCell,s=i?.model.sharedModel.getSource();i?.
model.type==="code"&&s!==o&&s?.trimStart().startsWith("%%")&&x(n)&&t(i),o=s})}var Ze,Qe,Gt,Xt,et,tt=p(()=>{"use strict";
Ze=u(D(),1),Qe=u(T(),1);R();Q();Gt="assay.draft",Xt=700;et={id:"assay-lab:drafts",autoStart:!0,requires:[Qe.INotebookTracker],
activate(n,e){P(e,Zt)}}});var ee=y((Lr,rt)=>{rt.exports=(f(),b(g)).sharedModule("@jupyterlab/coreutils")});var ot=y((_r,nt)=>{nt.exports=(f(),b(g)).sharedModule("@jupyterlab/fileeditor")});function Qt(n){return n.slice(0,-1).flatMap(e=>{let[,t,r,o]=/^(\S.*?):(\d+)(?::(\d+))?(?:, in \S+)?$/.exec(e)??[];return t?
[{file:t,line:Number(r),column:Number(o??1)}]:[]})}function er(n,e,t){let r=e.content.widgets.findLast(({model:s})=>s.type===
"code"&&n.file===`In[${s.executionCount??""}]`),o=te.PathExt.join(te.PathExt.dirname(e.context.path),n.file),i=r?.editor??
t.find(s=>s.context.path===o)?.content.editor;return i instanceof it.CodeMirrorEditor?i.editor:void 0}var it,te,st,z,at,
ct=p(()=>{"use strict";it=u(D(),1),te=u(ee(),1),st=u(ot(),1),z=u(T(),1);R();Q();at={id:"assay-lab:errors",autoStart:!0,requires:[
z.INotebookTracker,st.IEditorTracker],activate(n,e,t){let r=new WeakMap;z.NotebookActions.executed.connect((o,{notebook:i,
cell:s,error:a})=>{for(let d of r.get(s)??[])Xe(d);let c=[];r.set(s,c);let l=e.find(d=>d.content===i);if(!(!l||!x(l)||!a?.
traceback||a.errorName==="KeyboardInterrupt"))for(let d of Qt(a.traceback)){let v=er(d,l,t);v&&(q(v,d,a.errorValue),c.push(
v))}})}}});var re=y((qr,lt)=>{lt.exports=(f(),b(g)).sharedModule("@jupyterlab/apputils")});function tr(n,e){let{head:t,body:r}=new DOMParser().parseFromString(n,"text/html");for(let i of r.querySelectorAll(".hig\
hlight > pre"))/^\s*%%(?!time)/.test(i.textContent)&&i.replaceChildren(i.textContent);let o=e.sanitize(r.innerHTML);return`\
<!DOCTYPE html>
<html lang="en">${t.outerHTML}<body class="jp-Notebook"><main>${o}</main></body></html>
`}async function rr(n,e,t){let r=N.URLExt.join(e.baseUrl,"nbconvert","html",N.URLExt.encodeParts(n)),o=await ut.ServerConnection.
makeRequest(r,{},e);if(!o.ok){await(0,F.showErrorMessage)("The export failed",`The server answered ${o.status} ${o.statusText}\
.`);return}let i=document.createElement("a");i.download=`${N.PathExt.basename(n,".ipynb")}.html`,i.href=URL.createObjectURL(
new Blob([tr(await o.text(),t)],{type:"text/html"})),i.click(),URL.revokeObjectURL(i.href)}var F,N,dt,ut,pt,mt=p(()=>{"u\
se strict";F=u(re(),1),N=u(ee(),1),dt=u(T(),1),ut=u(V(),1);R();pt={id:"assay-lab:export",autoStart:!0,requires:[dt.INotebookTracker,
F.ISanitizer],activate({serviceManager:n},e,t){let{nbconvert:r}=n,o=r.exportAs?.bind(r);o&&(r.exportAs=i=>e.find(a=>a.context.
path===i.path&&x(a))!==void 0&&i.format==="html"&&i.exporterOptions?.sanitizeHtml===!0?rr(i.path,r.serverSettings,t):o(i))}}});var ft,ht=p(()=>{ft=`.assay-error {
  text-decoration: underline wavy var(--jp-error-color1);
  text-decoration-skip-ink: none;
  background: color-mix(in srgb, var(--jp-error-color1) 16%, transparent);
}

.assay-viewer {
  margin: 4px 0;
  padding: 6px;
  border: 1px solid var(--jp-border-color2);
  border-radius: 3px;
  background: var(--jp-layout-color0);
  color: var(--jp-ui-font-color1);
  font: var(--jp-ui-font-size1) var(--jp-ui-font-family);
}

.assay-viewer-tools {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 4px;
  margin: 2px 0 4px;
}

.assay-viewer-tools > :is(input, select, button) {
  box-sizing: border-box;
  min-width: 28px;
  height: 24px;
  padding: 0 6px;
  border: 1px solid var(--jp-border-color1);
  border-radius: 3px;
  background: var(--jp-layout-color1);
  color: inherit;
  font: inherit;
}

.assay-viewer-tools > button:hover {
  background: var(--jp-layout-color2);
}

.assay-viewer-range {
  margin-left: auto;
  color: var(--jp-ui-font-color2);
}

.assay-viewer-rows {
  overflow: hidden auto;
}

.assay-viewer canvas {
  position: sticky;
  top: 0;
  display: block;
  width: 100%;
  outline-offset: -1px;
  cursor: crosshair;
  touch-action: pan-y;
}

.assay-viewer > input {
  width: 100%;
  height: 14px;
  margin: 2px 0;
  accent-color: var(--jp-border-color1);
  opacity: 0.7;
}

.assay-viewer-status {
  color: var(--jp-ui-font-color2);
}

.assay-viewer .assay-viewer-status pre {
  margin: 4px 0 0;
  padding: 3px 6px;
  background: var(--jp-layout-color2);
  word-break: normal;
}

/* The arrow that Jupyter Widgets draws on a menu is black in every theme. */
.assay-controls .widget-dropdown > select {
  appearance: auto;
  background-image: none;
}
`});var yt=y((Br,gt)=>{gt.exports=(f(),b(g)).sharedModule("@jupyterlab/rendermime")});async function bt(n){let e=Uint8Array.from(atob(n),o=>o.charCodeAt(0)),t=new Blob([e]).stream().pipeThrough(new DecompressionStream(
"gzip")),r=await new Response(t).json();return{...r,tracks:r.tracks.map(o=>new ne(o,r.firstStep))}}var ne,vt=p(()=>{"use\
 strict";ne=class{constructor(e,t){this.stored=e;({name:this.name,bit:this.bit,strong:this.strong,width:this.width}=e),this.
starts=new Float64Array(e.lengths.length+1);let r=t;for(let[o,i]of[...e.lengths,0].entries())this.starts[o]=r,r+=i}stored;name;bit;strong;width;starts;run(e){
let[t,r,o]=[this.starts[e],this.starts[e+1],this.stored.values[e]];return t===void 0||r===void 0||o===void 0?void 0:{index:e,
start:t,end:r,value:o}}runAt(e){let[t,r]=[0,this.stored.values.length-1];for(;t<r;){let o=Math.ceil((t+r)/2);(this.starts[o]??
1/0)<=e?t=o:r=o-1}return this.run(t)}find(e,t){let r=this.runAt(e);for(;r&&(r.start<=e||!t(r.value));)r=this.run(r.index+
1);return r}origin(e){return this.stored.origins[this.stored.setBy[e.index]??-1]}}});function oe(n){let e=n.toLowerCase().replaceAll("_","").replace(/^\d*'s?([hbod])/,(t,r)=>or[r]??"").replace(/bv\d+$/,"");
return/^(-?\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)$/.test(e)?BigInt(e):void 0}function E(n,e,t){let r=t==="as written"||e<=1?void 0:
oe(n);if(r===void 0)return n;let o=BigInt.asUintN(e,r);switch(t){case"hexadecimal":return`0x${o.toString(16).toUpperCase().
padStart(Math.ceil(e/4),"0")}`;case"binary":return`0b${o.toString(2).padStart(e,"0")}`;case"signed":return BigInt.asIntN(
e,r).toString();default:return o.toString()}}function se(n){return n==="1"||n==="true"?1:n==="0"||n==="false"?0:void 0}function xt(n,e){
let t=i=>{let s=se(i),a=s===void 0?oe(i):BigInt(s);return a===void 0||e===0?a:BigInt.asUintN(e,a)},r=oe(n);if(r!==void 0&&
e>0&&(r>=1n<<BigInt(e)||r<-(1n<<BigInt(e-1))))return()=>!1;let o=t(n);return i=>o===void 0?i.toLowerCase()===n.toLowerCase():
t(i)===o}var ie,or,ae=p(()=>{"use strict";ie=["as written","hexadecimal","unsigned","signed","binary"],or={h:"0x",b:"0b",
o:"0o",d:""}});function sr(n){let e=getComputedStyle(n),t=r=>e.getPropertyValue(r);return{font:`12px ${t("--jp-code-font-family")}`,text:t(
"--jp-ui-font-color1"),faint:t("--jp-ui-font-color2"),paper:t("--jp-layout-color0"),grid:t("--jp-border-color2"),trace:t(
"--jp-brand-color1"),mark:t("--jp-error-color1"),window:t("--jp-warn-color1")}}function ce(n,e){let t=Math.floor(e/M);return n.
length<=t?n:t<4?"":`${n.slice(0,Math.floor((t-1)/2))}\u2026${n.slice(-Math.ceil((t-1)/2))}`}function ar(n){let e=10**Math.
floor(Math.log10(Math.max(1,n)));return e*([1,2,5].find(t=>t*e>=n)??10)}function wt(n,e){let{clientWidth:t,clientHeight:r}=n;
n.width=t*devicePixelRatio,n.height=r*devicePixelRatio;let o=n.getContext("2d");o&&(o.scale(devicePixelRatio,devicePixelRatio),
new le(o,e,sr(n),t,r).paint())}var m,M,A,L,ir,le,kt=p(()=>{"use strict";ae();m=22,M=7.3,A=15,L=3,ir=2;le=class{constructor(e,t,r,o,i){
this.context=e;this.scene=t;this.theme=r;this.width=o;this.height=i}context;scene;theme;width;height;paint(){let{recording:e,
cursor:t,margin:r}=this.scene;this.context.textBaseline="middle",this.context.font=this.theme.font,e.window&&this.shadeSteps(
e.window.from,e.window.to+1,this.theme.window,.16),e.mark&&this.shadeSteps(e.mark.step,e.mark.step+1,this.theme.mark,.22),
this.eachTick(o=>{this.fill(this.theme.grid,.5,this.xOf(o),m,1,this.height)}),this.eachRow((o,i)=>{this.paintTrack(o,i)}),
this.fill(this.theme.paper,1,0,0,r,this.height),this.eachRow((o,i)=>{this.paintLabels(o,i)}),this.paintRuler(),this.xOf(
t+.5)>=r&&this.fill(this.theme.text,.8,this.xOf(t+.5)-.5,m-4,1,this.height)}xOf(e){return this.scene.margin+this.scene.viewport.
xOf(e)}fill(e,t,r,o,i,s){this.context.fillStyle=e,this.context.globalAlpha=t,this.context.fillRect(r,o,i,s),this.context.
globalAlpha=1}write(e,t,r,o,i){this.context.fillStyle=t,this.context.textAlign=i,this.context.fillText(e,r,o,Math.max(1,
e.length*M))}shadeSteps(e,t,r,o){let i=this.xOf(t)-this.xOf(e),s=Math.max(3,i);this.fill(r,i<3?.8:o,this.xOf(t)-s,0,s,this.
height)}eachRow(e){let{rows:t,scrollTop:r}=this.scene,o=Math.floor(r/m);for(let[i,s]of t.slice(o,o+Math.ceil(this.height/
m)).entries())e(s,(o+i+1.5)*m-r)}eachTick(e){let{viewport:t}=this.scene,r=ar((String(t.end).length+2)*M/t.pixelsPerStep);
for(let o=Math.floor(t.left/r)*r;o<Math.min(t.right,t.end);o+=r)e(o)}paintRuler(){let{recording:e,cursor:t,margin:r,namesWidth:o}=this.
scene;this.fill(this.theme.paper,1,0,0,this.width,m),this.eachTick(i=>{let s=this.xOf(i+.5),a=String(i).length*M/2;s-a>=
r-4&&s+a<=this.width&&this.write(String(i),this.theme.faint,s,m/2,"center")}),this.write(e.stepName,this.theme.faint,o-6,
m/2,"right"),this.write(String(t),this.theme.text,r-8,m/2,"right"),this.fill(this.theme.grid,1,0,m-1,this.width,1)}paintLabels(e,t){
let{selected:r,cursor:o,radix:i,margin:s,namesWidth:a}=this.scene;e===r&&this.fill(this.theme.trace,.14,0,t-m/2,this.width,
m),this.context.font=e.strong?`bold ${this.theme.font}`:this.theme.font,this.write(ce(e.name,a-10),this.theme.text,a-6,t,
"right"),this.context.font=this.theme.font;let c=E(e.runAt(o)?.value??"",e.width,i);this.write(ce(c,s-a-12),this.theme.faint,
s-8,t,"right")}paintTrack(e,t){let{viewport:r}=this.scene,o=new Path2D,i,s=c=>{i!==void 0&&this.fill(this.theme.trace,.55,
i,t-A/2,Math.max(1,c-i),A),i=void 0},a=e.runAt(r.left);for(;a&&a.start<r.right;)if((a.end-a.start)*r.pixelsPerStep>=ir)s(
this.xOf(a.start)),this.paintRun(e,a,t,o),a=e.run(a.index+1);else{i??=this.xOf(a.start);let c=e.runAt(a.start+1/r.pixelsPerStep)?.
index??0;a=e.run(Math.max(a.index+1,c))}s(this.xOf(Math.min(r.right,r.end))),this.context.strokeStyle=this.theme.trace,this.
context.stroke(o)}paintRun(e,t,r,o){if(t.value==="")return;let i=Math.max(this.scene.margin-L,this.xOf(t.start)),s=Math.
min(this.width+L,this.xOf(t.end)),[a,c]=[r-A/2,r+A/2],l=e.bit?se(t.value):void 0;if(l!==void 0){let k=l===1?a:c;this.fill(
this.theme.trace,.18*l,i,a,s-i,A),o.moveTo(i,t.index===0?k:a+c-k),o.lineTo(i,k),o.lineTo(s,k);return}e.bit&&this.fill(this.
theme.faint,.25,i,a,s-i,A);let d=Math.min(L,(s-i)/2);for(let k of[a,c])o.moveTo(i,r),o.lineTo(i+d,k),o.lineTo(s-d,k),o.lineTo(
s,r);let v=s-i-2*L;v>=M&&this.write(ce(E(t.value,e.width,this.scene.radix),v),this.theme.text,i+L+1,r,"left")}}});var H,St=p(()=>{"use strict";H=class{constructor(e,t){this.first=e;this.end=t;this.left=e}first;end;left;pixelsPerStep=1;width=1;get right(){
return this.positionAt(this.width)}get slack(){return Math.max(0,this.end-this.first-this.width/this.pixelsPerStep)}xOf(e){
return(e-this.left)*this.pixelsPerStep}positionAt(e){return this.left+e/this.pixelsPerStep}clampStep(e){return Math.max(
this.first,Math.min(this.end-1,Math.floor(e)))}resize(e){this.width=Math.max(1,e),this.zoom(1,this.left)}moveTo(e){this.
left=Math.max(this.first,Math.min(this.first+this.slack,e))}zoom(e,t){let r=this.xOf(t),o=this.width/Math.max(1,this.end-
this.first);this.pixelsPerStep=Math.min(240,Math.max(o,this.pixelsPerStep*e)),this.moveTo(t-r/this.pixelsPerStep)}reveal(e){
(e<this.left||e+1>this.right)&&this.moveTo(e+.5-.75*this.width/this.pixelsPerStep)}}});function h(n,e,...t){let r=Object.assign(document.createElement(n),e);return r.append(...t),r}var de,O,ue,B,Mt=p(()=>{"u\
se strict";kt();ae();St();de=24,O=1.6,ue="Click a value for its source. Drag to pan, Ctrl+wheel or + and \u2212 to zoom. Arro\
ws move the cursor; with Shift, to the next change.";B=class{node=h("div",{className:"assay-viewer"});search=h("input",{
type:"search",placeholder:"signal, or signal=value",ariaLabel:"Search"});canvas=h("canvas",{tabIndex:0,role:"img",ariaLabel:`\
Waveform. ${ue}`});sheet=h("div",{},this.canvas);scroller=h("div",{className:"assay-viewer-rows"},this.sheet);slider=h("\
input",{type:"range",step:"any",ariaLabel:"Pan"});range=h("span",{className:"assay-viewer-range"});status=h("div",{className:"\
assay-viewer-status",role:"status"},ue);resizes=new ResizeObserver(()=>{this.layOut()});scene;tracks;hasOpened=!1;frame;constructor(e){
let t=new H(e.firstStep,e.firstStep+e.length),r=t.clampStep(e.mark?.step??e.window?.to??t.first),o=e.tracks.length>de;this.
tracks=o?[...e.tracks].sort((c,l)=>Number(l.strong)-Number(c.strong)):e.tracks;let i=this.tracks;this.scene={recording:e,
rows:i,selected:void 0,viewport:t,cursor:r,radix:"as written",scrollTop:0,namesWidth:0,margin:0},this.node.dataset.lmSuppressShortcuts=
"true";let s=o?`${i.length} signals; scroll or search for the others.`:"",a=[e.title,e.omission,s].filter(Boolean).map(c=>h(
"div",{},c));this.node.append(...a,this.toolbar(),this.scroller,this.slider,this.status),this.listen(),this.resizes.observe(
this.scroller),this.showRows(i)}dispose(){this.resizes.disconnect()}repaint(){this.frame??=requestAnimationFrame(()=>{this.
frame=void 0;let{viewport:e,recording:t}=this.scene;this.scene.scrollTop=this.scroller.scrollTop,wt(this.canvas,this.scene),
Object.assign(this.slider,{min:e.first,max:e.first+e.slack,value:e.left}),this.slider.style.visibility=e.slack>.01?"visi\
ble":"hidden";let[r,o]=[e.clampStep(e.left),e.clampStep(e.right-.01)];this.range.textContent=`${t.stepName}s ${r} to ${o}\
 of ${e.first} to ${e.end-1}`})}toolbar(){let{mark:e}=this.scene.recording,t=(s,a,c)=>h("button",{type:"button",title:a,
onclick:c},s),r=h("select",{ariaLabel:"Radix"},...ie.map(s=>h("option",{},s)));r.onchange=()=>{this.scene.radix=ie[r.selectedIndex]??
"as written",this.layOut(),this.moveCursor(this.scene.cursor)};let i=[["\u2212","Zoom out",1/O],["+","Zoom in",O],["Fit",
"Show everything",0]].map(([s,a,c])=>t(s,a,()=>{this.zoom(c)}));return e&&i.push(t(`${e.label||"mark"} at ${e.step}`,"Go\
 to the mark",()=>{this.moveCursor(e.step)})),h("div",{className:"assay-viewer-tools"},this.search,r,...i,this.range)}listen(){
let{viewport:e}=this.scene;this.scroller.onscroll=()=>{this.repaint()},this.slider.oninput=()=>{e.moveTo(this.slider.valueAsNumber),
this.repaint()},this.search.oninput=()=>{let t=this.query().name.toLowerCase();this.showRows(this.tracks.filter(r=>r.name.
toLowerCase().includes(t)))},this.search.onkeydown=t=>{t.key==="Enter"&&this.findNext()},this.canvas.onkeydown=t=>{!t.ctrlKey&&
!t.metaKey&&this.press(t.key,t.shiftKey)&&t.preventDefault()},this.canvas.onwheel=t=>{this.turnWheel(t)},this.canvas.onpointerdown=
t=>{t.button===0&&this.startDrag(t)}}showRows(e){this.scene.rows=e;let t=`${(Math.min(e.length,de)+1)*m}px`;this.canvas.
style.height=this.scroller.style.height=t,this.sheet.style.height=`${(e.length+1)*m}px`,this.repaint()}layOut(){let{recording:e,
viewport:t,cursor:r,radix:o}=this.scene,i=this.canvas.clientWidth;if(i===0)return;let s=c=>M*e.tracks.reduce((l,d)=>Math.
max(l,c(d).length),0),a=s(c=>E(c.runAt(r)?.value??"",c.width,o));this.scene.namesWidth=Math.min(.3*i,Math.max(45,s(c=>c.
name))+12),this.scene.margin=this.scene.namesWidth+Math.min(.2*i,Math.max(50,a)+14),t.resize(i-this.scene.margin),this.hasOpened||
(this.hasOpened=!0,t.zoom(Math.max(24,Math.min(120,a+12))/t.pixelsPerStep,t.first),t.reveal(r)),this.repaint()}zoom(e){let{
viewport:t,cursor:r}=this.scene,o=t.left<=r+.5&&r+.5<=t.right;t.zoom(e,o?r+.5:(t.left+t.right)/2),this.repaint()}turnWheel(e){
let{viewport:t,margin:r}=this.scene;if(e.ctrlKey||e.metaKey)t.zoom(O**Math.max(-1,Math.min(1,-e.deltaY/100)),t.positionAt(
Math.max(0,e.offsetX-r)));else if(e.shiftKey||Math.abs(e.deltaX)>Math.abs(e.deltaY))t.moveTo(t.positionAt(e.deltaX||e.deltaY));else
return;e.preventDefault(),this.repaint()}startDrag(e){let{viewport:t,margin:r}=this.scene,{left:o}=t,i=!1;this.canvas.setPointerCapture(
e.pointerId),this.canvas.onpointermove=s=>{i||=Math.abs(s.clientX-e.clientX)>3,i&&(t.moveTo(o-(s.clientX-e.clientX)/t.pixelsPerStep),
this.repaint())},this.canvas.onpointerup=this.canvas.onpointercancel=({type:s,offsetX:a,offsetY:c})=>{this.canvas.onpointermove=
this.canvas.onpointerup=this.canvas.onpointercancel=null,!(i||s!=="pointerup")&&(c>=m&&(this.scene.selected=this.scene.rows[Math.
floor((c+this.scroller.scrollTop)/m)-1]),this.moveCursor(a<r?this.scene.cursor:t.positionAt(a-r)))}}press(e,t){let{viewport:r,
cursor:o,selected:i}=this.scene,s=t?i?.runAt(e==="ArrowLeft"?o-1:o):void 0,a={ArrowLeft:s?.start??o-1,ArrowRight:s?.end??
o+1,Home:r.first,End:r.end}[e],c={"+":O,"=":O,"-":1/O}[e],l={ArrowUp:-1,ArrowDown:1}[e];return a!==void 0?this.moveCursor(
a):c!==void 0?this.zoom(c):l!==void 0&&this.select(this.scene.rows[(i?this.scene.rows.indexOf(i):-1)+l]??i,o),(a??c??l)!==
void 0}select(e,t){this.scene.selected=e;let r=(e?this.scene.rows.indexOf(e):0)*m;this.scroller.scrollTop=Math.min(r,Math.
max(this.scroller.scrollTop,r-(de-1)*m)),this.moveCursor(t)}query(){let[e="",t=""]=this.search.value.split(/=+/).map(r=>r.
trim());return{name:e,value:t}}findNext(){let{name:e,value:t}=this.query(),{rows:r,cursor:o}=this.scene,i=r.filter(s=>s.
name===e);for(let s of[o,-1/0]){let a;for(let c of i.length>0?i:r){let l=c.find(s,t?xt(t,c.width):()=>!0);l&&l.start<(a?.
run.start??1/0)&&(a={track:c,run:l})}if(a){this.select(a.track,a.run.start);return}}this.status.textContent=`Nothing mat\
ches ${this.search.value}.`}moveCursor(e){let{viewport:t,selected:r,recording:o,radix:i}=this.scene,s=t.clampStep(e);this.
scene.cursor=s,t.reveal(s),this.repaint();let a=r?.runAt(s);if(!r||!a){this.status.textContent=ue;return}let c=h("code",
{},`${r.name} = ${E(a.value,r.width,i)}`),l=a.start<s?`, since ${a.start}`:"";this.status.replaceChildren(c,` at ${o.stepName}\
 ${s}${l}`);let d=r.origin(a);d&&this.status.append(`; from ${d.place}`,h("pre",{},d.text.trim()))}}});var Tt,U,Pt,pe,Rt,Ct=p(()=>{"use strict";Tt=u(re(),1),U=u(yt(),1);vt();Mt();Pt="application/vnd.assay.waveform+json",pe=
class extends U.RenderedHTML{viewers=[];constructor(e,t){super({...e,mimeType:"text/html"}),t?.themeChanged.connect(()=>{
for(let r of this.viewers)r.repaint()},this)}async render(e){let{waveforms:t}=e.data[Pt],r=await Promise.allSettled(t.map(
bt));this.disposeViewers(),e.data["text/html"]===void 0?this.node.replaceChildren():await super.render(e);let o=this.node.
querySelectorAll(".assay-waveform");for(let[i,s]of r.entries())if(s.status==="fulfilled"){let a=new B(s.value);this.viewers.
push(a),(o[i]??this.node.appendChild(document.createElement("div"))).replaceChildren(a.node)}}dispose(){this.disposeViewers(),
super.dispose()}disposeViewers(){for(let e of this.viewers.splice(0))e.dispose()}},Rt={id:"assay-lab:waveform",autoStart:!0,
requires:[U.IRenderMimeRegistry],optional:[Tt.IThemeManager],activate(n,e,t){e.addFactory({safe:!0,mimeTypes:[Pt],createRenderer:o=>new pe(
o,t)},40)}}});var It={};me(It,{plugins:()=>lr});var cr,lr,Et=p(()=>{"use strict";Me();Ue();tt();ct();Z();mt();ht();Ct();cr={id:"assay-\
lab:style",autoStart:!0,activate(){document.head.append(Object.assign(document.createElement("style"),{textContent:ft}))}},
lr=[cr,ze,Be,at,et,Rt,Se,pt]});f();var At={};window._JUPYTERLAB??={};window._JUPYTERLAB["assay-lab"]={init(n){At=n},async get(){await J(At);let{plugins:n}=await Promise.resolve().then(()=>(Et(),It));
return()=>({__esModule:!0,default:n})}};})();
