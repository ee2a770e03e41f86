// Prints what the Node package exports at run time, as lines of a surface.

import * as sdk from '../../../sdk/node/index.mjs';

for (const [name, exported] of Object.entries(sdk)) {
  console.log(`node ${name}: exists at run time`);
  for (const key of Reflect.ownKeys(exported.prototype ?? {})) {
    console.log(`node ${name} .${key === Symbol.asyncDispose ? '[Symbol.asyncDispose]' : String(key)}: exists at run time`);
  }
}
