- name: tomcat-components # Tomcat's own XSLT
  package: tomcat10-docs
  pages: usr/share/tomcat10-docs/docs/config/*.html
  where: code.attributeName
  fields:
    title: {at: '#content > h2'}
    tomcat_version: {at: .versionInfo, match: 'Version ([\w.-]+)'}
    introduction: {at: '#Introduction + .text', also: [{at: '#Introduction + .text p'}]}
    sections:
      each: '#content > h3:not(#Table_of_Contents)'
      description: The top-level headings
      also: [{each: '#content > h3'}]
    attributes:
      each: 'tr:has(td:first-child code.attributeName)'
      fields: {name: {at: td}, description: {at: td + td}}

- name: fish-commands # Sphinx
  package: fish-common
  pages: usr/share/doc/fish/cmds/*.html
  fields:
    command: {at: '.body h1', match: '^(.*?) - '}
    summary: {at: '.body h1', drop: .headerlink, match: ' - (.*)'}
    synopsis: {at: '#synopsis > h2', until: section}
    options:
      each: '.body dt:matches(^-)'
      fields: {flags: {at: .}, description: {at: ., until: dt}}
    examples:
      each: 'h2:matches(^Example) ~ * pre, h3:matches(^Example) ~ * pre'
      description: The code blocks under the example headings

- name: ada-clauses # the Ada standard's own formatter
  package: ada-reference-manual-2012
  pages: usr/share/doc/ada-reference-manual-2012/arm2012.html/rm-*-*.html
  skip: rm-0- # front matter and the index
  fields:
    clause_number: {at: h1, match: '^\S+'}
    title: {at: h1, match: '^\S+ (.*)', also: [{at: h1}]}
    subheadings: {each: h4}
    syntax_rules: {each: 'div:contains("::=")', match: '^(\w+) ::=', description: The names that the clause's grammar rules define}
    next_page: {at: 'a:has(img[alt=Next])', attr: href, format: uri}

- name: modem-interfaces # GTK-Doc with gdbus-codegen
  package: modemmanager-doc
  pages: usr/share/gtk-doc/html/ModemManager/gdbus-*.html
  fields:
    interface: {at: .refentrytitle}
    summary: {at: .refnamediv p, match: '— (.*)'}
    description: {at: 'h2:matches(^Description$)', until: h2, also: [{at: 'h2:matches(^Description$) + p'}]}
    methods:
      each: h3
      match: '^The (\w+)\(\) method'
      description: Their names
      also: [{each: h3, match: '^The (\w+\(\)) method'}]
    signals: {each: h3, match: '^The "(\w+)" signal', description: Their names}
    properties:
      each: 'h3:matches(" property$) + pre'
      fields:
        name: {at: ., match: '^\S+'}
        access: {at: ., match: '^\S+ (\S+)'}
        type: {at: ., match: '\S+$'}

- name: argyll-tools # written by hand
  package: argyll-doc
  pages: usr/share/doc/argyll-doc/*.html
  where: 'h2:matches(^\s*\w+/\w+\s*$)'
  fields:
    tool: {at: h2, match: '/(.*)', also: [{at: h2}]}
    summary: {at: 'h2, h3:matches(^\s*Summary)', until: h3}
    usage:
      at: 'h3:matches(^\s*Usage)'
      until: h3
      match: '^(?:usage: )?(.*?) (?:-v |-2 |For each)'
      description: The command line, without the list of options
      also: [{at: 'h3:matches(^\s*Usage)', until: h3, match: '^(.*?) (?:-v |-2 |For each)'}]
    sections: {each: h3, description: Their headings}

- name: shorewall-files # DocBook
  package: shorewall-doc
  pages: usr/share/doc/shorewall-doc/manpages/shorewall-*.html
  where: '.refsynopsisdiv:contains("/etc/")'
  fields:
    name: {at: .refnamediv p, match: '^(.*?) —'}
    purpose: {at: .refnamediv p, match: '— (.*)'}
    path: {at: .refsynopsisdiv .command, description: Where the synopsis says the file is}
    columns:
      each: 'h2:matches(^Description) ~ .variablelist > dl > dt'
      description: The heading of each column that the page describes, with its syntax
    files: {each: 'h2:matches((?i)^files) ~ p'}
    see_also: {each: 'h2:matches((?i)^see also) ~ p', split: ','}
