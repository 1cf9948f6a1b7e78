/** The tables of a database, in any schema, that hold this text: in any column, in any letter case, or as bytes. */
export async function tablesWith(pool, text: string): Promise<string[]> {
  const { rows: tables } = await pool.query(
    `select format('%I.%I', schemaname, tablename) as name from pg_tables
     where schemaname not in ('pg_catalog', 'information_schema') order by 1`,
  )
  const searches = tables.map(
    ({ name }) => `select '${name}' as name where exists (
      select from ${name} t where strpos(lower(t::text), lower($1)) > 0 or strpos(t::text, $2) > 0)`,
  )
  const { rows } = await pool.query(searches.join(' union all '), [text, Buffer.from(text).toString('hex')])
  return rows.map(({ name }) => name.replace(/^tandem\./, '')).sort()
}
