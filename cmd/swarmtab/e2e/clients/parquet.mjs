// Prints a Parquet file's rows as JSON, with each 64-bit integer as its digits and an "n".

import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';

const rows = await parquetReadObjects({ file: await asyncBufferFromFile(process.argv[2]) });
console.log(JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? `${value}n` : value ?? null)));
