- name: erlang-modules # erl_docgen
  package: erlang-doc
  pages: usr/share/doc/erlang-doc/lib/[sk]*/doc/html/*.html
  where: .module-summary-body
  unless: '(//h4)[40]'
  fields:
    module: {at: .module-body}
    module_summary: {at: .module-summary-body}
    description: {at: .description-body}
    data_types: {each: .data-types-body h4, description: Their definitions}

- name: rust-structs # rustdoc
  package: rust-doc
  pages: usr/share/doc/rust-doc/html/std/[fnpt]*/struct.*.html
  where: .top-doc
  fields:
    name: {at: h1 .struct, also: [{at: h1 .in-band}, {at: h1 .in-band, match: '^Struct (.*)'}]}
    declaration: {at: .item-decl pre}
    summary: {at: .top-doc > .docblock > p}
    methods:
      each: '#implementations-list .method-toggle'
      fields: {name: {at: .fnname}, summary: {at: .docblock > p}}

- name: c-functions # MediaWiki
  package: cppreference-doc-en-html
  pages: usr/share/cppreference/doc/html/en/c/[is]*/*/*.html
  where: '#Return_value'
  fields:
    name: {at: h1}
    header: {at: .t-dsc-header code, description: The header that it is defined in}
    parameters:
      each: tr.t-par
      fields: {name: {at: './td[1]'}, description: {at: './td[3]'}}
    return_value: {at: '//h3[span[@id="Return_value"]]', until: h3}
    notes: {at: '//h3[span[@id="Notes"]]', until: h3}

- name: freetype-sections # MkDocs
  package: freetype2-doc
  pages: usr/share/doc/libfreetype-dev/reference/ft2-*.html
  where: '#synopsis'
  unless: '(//h2)[20]'
  fields:
    title: {at: article h1, drop: .headerlink}
    synopsis: {at: '#synopsis', until: h2}
    entries:
      each: 'article h2:not(#synopsis)'
      fields:
        name: {at: ., drop: .headerlink}
        defined_in: {at: 'following-sibling::*[1]', match: '^Defined in (.*)\.'}

- name: tcl-commands # mandoc
  package: tcl8.6-doc
  pages: usr/share/man/man3/[a-z]*.3tcl.gz
  render: [mandoc, -Thtml]
  fields:
    command: {at: '#NAME + p', match: '^(.*?) - '}
    purpose: {at: '#NAME + p', match: ' - (.*)'}
    synopsis: {at: '#SYNOPSIS', until: h1}
    see_also: {at: '#SEE_ALSO + p', split: ', '}
    keywords: {at: '#KEYWORDS + p', split: ', '}

- name: allegro-routines # Pandoc
  package: allegro5-doc
  pages: usr/share/doc/allegro5-doc/refman/*.html
  where: '//h1[starts-with(., "al_")]'
  unless: 'h2, h1:nth-of-type(25)'
  fields:
    title: {at: h1.title}
    include: {at: pre, description: The line that includes the header}
    entries:
      each: .content > h1
      fields:
        name: {at: .}
        signature: {at: 'following-sibling::*[1]//pre'}
