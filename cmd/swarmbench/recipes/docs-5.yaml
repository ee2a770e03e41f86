- name: lilypond-engravers # texi2html
  package: lilypond-doc-html
  pages: usr/share/doc/lilypond/html/Documentation/internals/*_005fengraver.html
  fields:
    name: {at: h3 code, also: [{at: h3}]}
    description: {at: h3 + p, description: The first paragraph}
    properties_read:
      each: '//p[normalize-space()="Properties (read)"]/following-sibling::dl[1]/dt'
      fields:
        name: {at: code}
        type: {at: ., match: '\((.*)\)$'}
        description: {at: 'following-sibling::dd[1]'}
    layout_objects: {each: '//p[starts-with(., "This engraver creates")]/a', description: The objects that it creates}
    contexts: {each: '//p[contains(., "is part of the following context")]/a'}

- name: mpi-routines # doctext
  package: mpich-doc
  pages: usr/share/doc/mpich-doc/html/www3/MPI_*.html
  where: '//h2[.="Input Parameters"]'
  fields:
    name: {at: h1}
    summary: {at: h1, until: h2}
    synopsis: {at: '//h2[.="Synopsis"]', until: h2}
    input_parameters:
      each: '//dl[preceding-sibling::h2[1][.="Input Parameters"]]/dt'
      fields: {name: {at: .}, description: {at: 'following-sibling::dd[1]'}}
    error_codes: {each: 'h2:containsOwn("Errors") ~ dl dt'}

- name: sqlite-releases # SQLite's own scripts
  package: sqlite3-doc
  pages: usr/share/doc/sqlite3/releaselog/3_*.html
  skip: '/3_[0-5]_'
  unless: '//li//li | (//ol)[2] | //li/p/b[not(starts-with(., "Hashes"))]'
  fields:
    version: {at: h2, match: 'Release (\S+)'}
    release_date: {at: h2, match: 'On (\S+)'}
    changes:
      each: '//ol/li[not(starts-with(normalize-space(), "SQLITE_SOURCE_ID") or starts-with(normalize-space(), "SHA"))]'
      match: '^(.*?)(?: Hashes:)?$'
    source_id: {at: li, match: '^SQLITE_SOURCE_ID: "?([^"]*)'}

- name: yard-classes # YARD
  package: yard-doc
  pages: usr/share/doc/yard/doc/YARD/*/*.html
  where: '//h1[starts-with(., "Class")]/following-sibling::h2[contains(., "Instance Method Summary")]'
  unless: '(//span[@class="summary_signature"])[30]'
  fields:
    class_name: {at: h1, drop: .note, match: '^Class: (\S+)', also: [{at: h1, drop: .note, match: '^Class: \S*::(\w+)'}]}
    inherits: {at: .inheritName, description: The parent class}
    defined_in: {at: '//dt[.="Defined in:"]/following-sibling::dd'}
    overview:
      at: '//h2[.="Overview"]/following-sibling::div[1]/div[@class="discussion"]'
      also: [{at: '//h2[.="Overview"]/following-sibling::div[1]/div[@class="discussion"]', drop: .note}]
    instance_methods:
      each: '//h2[contains(., "Instance Method Summary")]/following-sibling::ul[1]/li'
      fields: {name: {at: .summary_signature strong}, summary: {at: .summary_desc}}
      also:
        - each: '//h2[contains(., "Instance Method Summary")]/following-sibling::ul[1]/li'
          fields: {name: {at: .summary_signature, match: '^[^( ]+'}, summary: {at: .summary_desc}}

- name: gimp-filters # DocBook
  package: gimp-help-en
  pages: usr/share/gimp/2.0/help/en/gimp-filter-*.html
  where: '//div[div//h4[contains(., "Overview")]]/following-sibling::div[div//h4[contains(., "Activat")]]/p/span[@class="guimenu"]'
  unless: dd dl
  fields:
    name: {at: h3.title, match: '^[\d.]+ (.*)', also: [{at: h3.title}]}
    category: {at: '.navheader th[width="60%"]', match: '^[\d.]+ (.*)', description: The group of filters that it belongs to, also: [{at: '.navheader th[width="60%"]'}]}
    overview:
      at: '//div[@class="titlepage"][.//h4[contains(., "Overview")]]'
      until: .sect3
      drop: .figure, .informalfigure, .mediaobject
      also: [{at: '//div[@class="titlepage"][.//h4[contains(., "Overview")]]', until: .sect3, drop: '.figure, .informalfigure, .mediaobject, .note, .tip'}]
    menu_path: {at: '//div[@class="sect3"][div//h4[contains(., "Activat")]]/p', match: '(\S+ → [^.,]*)'}
    options: {each: '//div[@class="sect3"][div//h4[contains(., "Options")]]//dt', description: 'Their names, as listed'}

- name: ntp-drivers # Asciidoctor
  package: ntpsec-doc
  pages: usr/share/doc/ntpsec-doc/html/driver_*.html
  where: '#_driver_options'
  fields:
    title: {at: h1}
    driver_name: {at: .verseblock, match: 'Name: (\S+)'}
    reference_id: {at: .verseblock, match: 'Reference ID: (\S+(?: \| \S+)*)'}
    options:
      each: '#_driver_options + div > .dlist > dl > dt'
      fields: {option: {at: .}, description: {at: 'following-sibling::dd[1]'}}
    last_updated: {at: '#footer-text', match: 'Last updated (.*)'}
