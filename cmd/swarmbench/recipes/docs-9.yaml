- name: twisted-classes # pydoctor
  package: twisted-doc
  pages: usr/share/doc/twisted-doc/html/api/twisted.*.html
  where: h1.class
  fields:
    name: {at: h1.class, also: [{at: h1.class, match: '[^.]+$'}]}
    description:
      at: .moduleDocstring
      also: [{at: '.moduleDocstring > div > p:first-child'}, {at: .moduleDocstring, drop: .fieldTable}]
    source_url: {at: .extrasDocstring a.sourceLink, attr: href, format: uri}
    known_subclasses: {each: '.extrasDocstring p:matches(^Known subclasses) a'}
    methods:
      each: '#splitTables tr[class*=method]:not([class^=base])'
      description: Its own methods, private ones too, but not the inherited ones
      fields: {name: {at: 'td:nth-child(2)'}, summary: {at: 'td:nth-child(3)'}}

- name: bwidget-widgets # written by hand
  package: bwidget
  pages: usr/share/doc/bwidget/html/*.html
  where: 'dt:matches(^\s*CREATION\s*$)'
  fields:
    name: {at: 'dt:matches(^NAME) + dd b'}
    summary: {at: 'dt:matches(^NAME) + dd', match: ' - (.*)'}
    creation: {at: 'dt:matches(^CREATION) + dd', description: The command line that creates the widget}
    standard_options: # a widget may list them twice: not themed, then themed
      each: 'dt:matches(^STANDARD OPTIONS) ~ dd:first-of-type td'
      also:
        - {each: 'dt:matches(^STANDARD OPTIONS) ~ dd:first-of-type td', match: '^-\S+'}
        - {each: 'dt:matches(^STANDARD OPTIONS) ~ dd td', match: '^-.*'}
        - {each: 'dt:matches(^STANDARD OPTIONS) ~ dd td', match: '^-\S+'}
    specific_options:
      each: 'dt:has(a[name^="-"]):not(b:has(a[name=wc]) ~ * dt)' # not the options of its commands
      description: The widget-specific options
      fields: {name: {at: ., match: '^\S+'}, description: {at: ., until: dt}}

- name: slony-commands # DocBook's DSSSL stylesheets
  package: slony1-2-doc
  pages: usr/share/doc/slony1-2-doc/adminguide/stmt*.html
  fields:
    command: {at: .REFNAMEDIV, drop: h2, match: '^(.*?) --', also: [{at: h1}]}
    purpose: {at: .REFNAMEDIV, match: ' -- (.*)'}
    options:
      each: .VARIABLELIST dt
      fields: {syntax: {at: .}, description: {at: ., until: dt}}
    example: {at: 'h2:matches(^\s*Example) ~ pre', also: [{at: 'h2:matches(^\s*Example)', until: h2}]}
    locking_behaviour: {at: 'h2:contains("Locking Behavio")', until: h2}
    introduced_in:
      at: 'h2:contains("Version Information")'
      until: h2
      match: 'introduced in \D*(\d+(?:\.\d+)+)'
      description: The version number

- name: exim-drivers # Exim's own XSLT
  package: exim4-doc-html
  pages: usr/share/doc/exim4-doc-html/spec_html/ch-the_*.html
  skip: configuration|command_line|_monitor # not about a router, a transport or an authenticator
  fields:
    title: {at: '#chapter > h2', match: ' - (.*)', also: [{at: '#chapter > h2'}]}
    chapter_number: {at: '#chapter > h2', match: '\d+', type: integer}
    sections: {each: '#chapter h3', match: '^[\d.]+ (.*)', description: Their titles, also: [{each: '#chapter h3'}]}
    options:
      each: 'tr:has(td:matches(^Use:))'
      fields:
        name: {at: td}
        type: {at: 'td:nth-child(3)', match: '^Type: (.*)'}
        default: {at: 'td:nth-child(4)', match: '^Default: (.*)'}
      also: # without the footnote mark
        - each: 'tr:has(td:matches(^Use:))'
          fields:
            name: {at: td}
            type: {at: 'td:nth-child(3)', match: '^Type: ([^†]*)'}
            default: {at: 'td:nth-child(4)', match: '^Default: (.*)'}

- name: plplot-functions # DocBook
  package: plplot-doc
  pages: usr/share/doc/plplot-doc/html/pl*.html
  where: .funcsynopsis
  fields:
    name: {at: .sect1 .title, match: '^(.*?) ?:'}
    purpose: {at: .sect1 .title, match: ': (.*)'}
    chapter: {at: '.navheader tr + tr th', also: [{at: '.navheader tr + tr th', match: '\d+\. (.*)'}]}
    parameters:
      each: '.sect1 > .variablelist > dl > dt'
      fields:
        name: {at: ., match: '^(.*?) ?\('}
        type: {at: ., match: '\( ?(.*?) ?, (?:in|out)put'}
        direction: {at: ., match: ', ((?:in|out)put.*?) ?\)$'}
        description: {at: ., until: dt}
    redacted_form:
      at: '.sect1 > p:contains("Redacted form:"), .sect1 > p:contains("Redacted form:") + .itemizedlist li'
      match: '(?:Redacted form|General): (.+)'
      also: [{at: '.sect1 > p:contains("Redacted form:") + .itemizedlist'}]

- name: rrdtool-commands # pod2html
  package: rrdtool
  pages: usr/share/doc/rrdtool/html/rrd*.html
  where: '#SYNOPSIS + p:matches(^rrdtool )'
  fields:
    name: {at: '#NAME + p', match: '^\S+'}
    summary: {at: '#NAME + p', match: ' - (.*)'}
    synopsis: {at: '#SYNOPSIS', until: h1}
    sections: {each: h1, description: The top-level headings}
    authors:
      at: '#AUTHOR, #AUTHORS'
      until: h1
      split: '<.*?>,?(?: and)?|(?:Program|This manual page|Daemon support added) by|with corrections.*'
      description: Their names
    author_emails: {at: '#AUTHOR, #AUTHORS', until: h1, match: '<(.*)>', split: '>.*?<'}
