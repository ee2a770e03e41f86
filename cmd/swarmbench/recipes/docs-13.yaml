- name: gpsbabel-formats # DocBook
  package: gpsbabel-doc
  pages: usr/share/doc/gpsbabel/html/fmt_*.html
  count: 20
  fields:
    name: {at: h2.title, match: '^(.*) \(\S+\)$', also: [{at: h2.title}]}
    format_id: {at: h2.title, match: '\((\S+)\)$', description: The short name that selects the format on the command line}
    capabilities: {each: .fmtcapsitem, description: What the format can read and write}
    options:
      each: '.section .section:has(h3 > code.option)'
      fields: {name: {at: h3 code}, summary: {at: .titlepage + p}}

- name: selinux-modules # the reference policy's sedoctool
  package: selinux-policy-doc
  pages: usr/share/doc/selinux-policy-doc/html/*_*.html
  where: 'h2:matches(^Module:)'
  count: 20
  fields:
    module: {at: '#Content h2', match: 'Module: (.*)'}
    layer: {at: '#Content h1', match: 'Layer: (.*)', description: The layer of the policy that the module is in}
    description: {at: 'h3:matches(^Description)', until: 'hr, h3, a[name]'}
    interfaces:
      each: 'h3:matches(^Interfaces) ~ #interface:not(h3:matches(^Templates) ~ *) > #codeblock > b'
      description: Names of the module's interfaces
    tunables:
      each: '#interface:has(h5:matches(^Default value))'
      fields:
        name: {at: '#codeblock'}
        default: {at: 'h5:matches(^Default value) + p'}
        description: {at: 'h5:matches(^Description)', until: h5}

- name: slicot-routines # SLICOT's own tool
  package: libslicot-doc
  pages: usr/share/doc/libslicot-dev/doc/[A-Z][A-Z][0-9]*.html
  count: 20
  fields:
    routine: {at: h2}
    summary: {at: h3, description: One line on what the routine does}
    purpose: {at: '(//b[normalize-space()="Purpose"]/following::pre)[1]'}
    specification: {at: '(//a[@name="Specification"]/following::pre)[1]', description: The Fortran declaration}
    method: {at: '(//a[@name="Method"]/following::pre)[1]', description: How the result is computed}
    references:
      each: '(//a[@name="References"]/following::pre)[1]'
      match: '\[1\].*'
      split: '(^| )\[\d+\] '

- name: stl-components # SGI's htmldoc
  package: stl-manual
  pages: usr/share/doc/stl-manual/html/*.html
  where: 'h3:matches(^Prototype)'
  count: 20
  fields:
    name: {at: h1}
    category: {at: 'td:matches(^Categor)', match: ': (.*)'}
    prototype: {at: 'h3:matches(^Prototype) ~ pre'}
    header:
      at: 'h3:matches(^Definition)'
      until: h3
      match: 'Defined in (?:the standard header )?([\w.]*\w)'
      description: The header that defines it
    complexity: {at: 'h3:matches(^Complexity)', until: h3}
    see_also:
      each: 'h3:matches(^See also)'
      until: hr
      split: ','
      description: Related pages
      also: [{each: 'h3:matches(^See also) ~ tt, h3:matches(^See also) ~ a:not(hr ~ *)'}]

- name: iwidgets-widgets # converted from manual pages
  package: iwidgets4-doc
  pages: usr/share/doc/iwidgets4-doc/demos/html/*.n.html
  skip: scopedobject # not a widget
  count: 20
  fields:
    widget: {at: h1, match: '^(\S+) - '}
    summary: {at: body, match: '^.*? - (.*?) SYNOPSIS', description: The line that says what the command does}
    synopsis: {at: body, match: ' SYNOPSIS (.*?) [A-Z]{6}'}
    inheritance: {at: 'h2:matches(^INHERITANCE)', until: h2, description: The chain of classes that it derives from}
    standard_options: {each: 'h2:matches(^STANDARD OPTIONS) + p td', split: ' '}
    options:
      each: 'pre:matches(^\s*Name:):contains("Switch")'
      description: The options that are specific to this widget
      fields:
        name: {at: ., match: 'Name: (\w+)'}
        class: {at: ., match: 'Class: (\w+)'}
        switch: {at: ., match: 'Switch:? (\S+)'}

- name: rivet-commands # DocBook
  package: libapache2-mod-rivet-doc
  pages: usr/share/doc/libapache2-mod-rivet/html/*.html
  where: '.refsynopsisdiv ~ .refsect1 > h2:matches(^Description)'
  count: 20
  fields:
    command: {at: .refnamediv p, match: '^(.*?) —'}
    summary: {at: .refnamediv p, match: '— (.*)'}
    usage: {each: .refsynopsisdiv .cmdsynopsis, description: Each way to call the command}
    description: {at: '.refsect1 > h2:matches(^Description)', until: h2}
    chapter: {at: '.navheader tr + tr th', description: The part of the manual that the page is in}

- name: opendx-modules # converted from IBM's BookMaster
  package: dx-doc
  pages: usr/share/doc/dx/html/pages/refgu*.htm
  where: 'strong:matches(^Category$)'
  count: 20
  fields:
    name: {at: 'h2, h3'}
    category: {at: 'p:matches(^Category\s*$) + p'}
    function: {at: 'p:matches(^Function\s*$) + p', description: What the module does}
    syntax: {at: body, match: ' Syntax (.*?) (?:Inputs?|Outputs?|Functional Details) '}
    inputs:
      each: '//table[tbody/tr/th[normalize-space()="Default"]]/tbody/tr[td]'
      fields:
        name: {at: td}
        type: {at: 'td:nth-child(2)'}
        default: {at: 'td:nth-child(3)'}
        description: {at: 'td:nth-child(4)'}
    see_also: {each: body, match: ' See Also (.*?) ?\[ ?OpenDX Home', split: ',', description: Related modules}

- name: liggghts-commands # Sphinx
  package: liggghts-doc
  pages: usr/share/doc/liggghts/doc/*.html
  where: '#syntax'
  skip: fix_freeze # names a related command after saying that it has none
  count: 20
  fields:
    command: {at: h1, drop: .headerlink, match: '(.*) command', also: [{at: h1, drop: .headerlink}]}
    syntax: {at: '#syntax pre', also: [{at: '#syntax', drop: h2}]}
    examples: {at: '#examples', drop: h2}
    restrictions:
      at: '#restrictions'
      drop: h2
      match: '^(.*?)(?: Related commands:| Default:| Coarse-graining information:|$)'
      description: Limits on when the command can be used
      also: [{at: '#restrictions', drop: h2, match: '^(.*?)(?: Related commands:| Default:|$)'}]
    related_commands: {each: '#related-commands > p:not(p:matches(^Default:)):not(p:matches(^Default:) ~ *) > :not(strong)'}
    default:
      at: '#default, p:matches(^Default:)'
      drop: h2
      match: '^(?:Default: )?(.*)'
      description: The default settings

- name: rt-modules # Pod::Simple
  package: rt5-doc-html
  pages: usr/share/doc/rt5-doc-html/RT/*.html
  where: '#NAME ~ #METHODS'
  unless: h3 # headings that mix methods with topics
  count: 20
  fields:
    module: {at: '#NAME + *', match: '^\S+'}
    summary: {at: '#NAME + *', match: ' -+ (.*)', description: The line that says what the module is}
    synopsis: {at: '#SYNOPSIS, #SYNOPSYS', until: h1}
    description: {at: '#DESCRIPTION', until: h1}
    methods:
      each: '#METHODS ~ h2, #METHODS ~ h1:matches([a-z])'
      match: '^(?:[\w:]+->)?(\w+)'
      description: Names of the documented methods
      also:
        - {each: '#METHODS ~ h2, #METHODS ~ h1:matches([a-z])'}
        - {each: '#METHODS ~ :not(#METHODS ~ h1:contains("methods") ~ *):not(:not(h2, h1:matches([a-z])))', match: '^(?:[\w:]+->)?(\w+)'}

- name: scala-classes # Scaladoc
  package: scala-doc
  pages: usr/share/doc/scala-2.11/api/library/scala/*/*.html
  where: 'body.type #comment > .comment > p'
  skip: '\$' # inner classes
  count: 20
  fields:
    name: {at: h1}
    package: {at: '#owner'}
    kind: {at: '#signature .kind', description: Whether it is a class or a trait}
    description: {at: '#comment > .comment', also: [{at: '#comment > .comment > p'}]}
    since: {at: '#comment > dl > dt:matches(^Since) + dd', description: The version that introduced it}
    supertypes:
      each: '#linearization > li:not(:first-child)'
      description: Names of its supertypes, without type arguments
      also: [{each: '#comment .superTypes:not(:contains("[")) > .extype'}]

- name: cdist-types # Sphinx
  package: cdist-doc
  pages: usr/share/doc/cdist/html/man7/cdist-type__*.html
  count: 20
  fields:
    name:
      at: '#name > p'
      match: '^\S+'
      also: [{at: '#name > p', match: '__\S+'}, {at: h1, drop: '.section-number, .headerlink'}]
    summary: {at: '#name > p', match: ' - (.*)'}
    description: {at: '#description', drop: h2}
    authors:
      each: '#authors p, #authors .line'
      match: '^[^<]*'
      also: [{each: '#authors p, #authors .line'}]
    optional_parameters:
      each: '#optional-parameters > dl > dt'
      description: The parameters that may be left out
      fields: {name: {at: .}, description: {at: ., until: dt}}
    example: {at: '#examples pre', description: Code that shows how to use the type, also: [{at: '#examples', drop: h2}]}

- name: hamlib-structs # Doxygen
  package: libhamlib-doc
  pages: usr/share/doc/libhamlib-doc/html/struct*.html
  skip: confparams # declarations nested several deep
  count: 20
  fields:
    name: {at: .title, match: '^(\S+) Struct'}
    brief: {at: '.contents > p', match: '(.*) More\.\.\.$', description: The short description}
    header: {at: '.contents > ul:last-of-type > li', description: The file that declares the struct}
    api_group: {at: .ingroups}
    members:
      each: .memItemRight
      match: '^\w+'
      description: Names of the data fields
      also: [{each: 'tr[class^=memitem] > td:last-child', match: '^(?:.*::)?(\w+)(?:$|:| \[| \))'}]
    hamlib_version: {at: '#hamlib', match: 'version ([\d.]+)'}
