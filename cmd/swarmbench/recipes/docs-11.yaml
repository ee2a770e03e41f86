- name: vorbisfile-functions # written by hand
  package: libvorbis-dev
  pages: usr/share/doc/libvorbis-dev/html/vorbisfile/ov_*.html
  where: 'h3:contains("Parameters")'
  count: 20
  fields:
    name: {at: h1}
    header: {at: 'h1 + p', match: 'declared in "(.*?)"', description: The header file that declares the function}
    prototype: {at: 'table pre'}
    version:
      at: 'td[align=right] p.tiny'
      match: 'version (\S+)'
      description: The version of the library
      also: [{at: 'td[align=right] p.tiny', match: 'version (.*)'}]
    parameters:
      each: 'h3:contains("Parameters") + dl > dt'
      fields: {name: {at: .}, description: {at: ., until: dt}}
    return_value: {at: 'h3:contains("Return Values")', until: 'h3, hr', description: What the function returns}

- name: wx-classes # Doxygen
  package: wx3.2-doc
  pages: usr/share/doc/wx3.2-doc/html/classwx_*.html
  skip: -members
  where: .lib_text
  count: 20
  fields:
    class_name: {at: .headertitle .title, match: '^(.*?) Class'}
    header:
      at: '.contents > p > code'
      match: '#include <(.*)>'
      description: The file to include
      also: [{at: '.contents > p > code', match: '#include <.*>'}]
    library: {at: .lib_text}
    category: {at: .category_text, also: [{at: .category_text a}]}
    see_also:
      each: '.contents > .textblock dl.see a'
      description: Related classes and topics
      also: [{each: '.contents > .textblock dl.see dd', split: ','}]
    description:
      at: '.contents > .textblock > p'
      description: The first paragraph of the detailed description

- name: lisp-functions # Texinfo
  package: gcl-doc
  pages: usr/share/doc/gcl-doc/gcl/*.html
  where: 'h4.subsection:matches(\[(Function|Macro|Accessor)\])'
  count: 20
  fields:
    name: {at: h4.subsection, match: '^[\d.]+ (.*?) ?\['}
    kind: {at: h4.subsection, match: '\[(.*)\]', description: 'Function, macro or accessor'}
    description: {at: 'h4:matches(^Description)', until: 'h4, hr'}
    examples:
      at: 'h4:matches(^Examples)'
      until: 'h4, hr'
      description: The example code
      also: [{at: 'h4:matches(^Examples)', until: 'h4, hr', drop: p}]
    arguments:
      each: 'h4:matches(^Arguments and Values) ~ p:not(h4:matches(^Arguments and Values) ~ h4 ~ p)'
      description: Its arguments and values
      fields: {name: {at: ., match: '^(.*?)[—–]'}, description: {at: ., match: '[—–](.*)'}}
    see_also:
      each: 'h4:matches(^See Also) ~ p:not(h4:matches(^See Also) ~ h4 ~ p)'
      split: ' ?,(?: |$)'

- name: pandas-methods # Sphinx with numpydoc
  package: python-pandas-doc
  pages: usr/share/doc/python-pandas-doc/html/reference/api/pandas.*.html
  where: 'section > dl.method .field-list, section > dl.function .field-list'
  count: 20
  fields:
    name: {at: h1, drop: .headerlink, also: [{at: dt.sig .descname}, {at: dt.sig, match: '^(?:classmethod |static |final )?(.*?)\('}]}
    summary: {at: 'dl.py > dd > p:first-child', description: 'What it does, in one sentence'}
    signature: {at: dt.sig, drop: '.headerlink, .viewcode-link'}
    parameters:
      each: '.field-list > dt:matches(^Parameters) + dd > dl > dt'
      fields: {name: {at: strong}, type: {at: .classifier}, description: {at: ., until: dt}}
    return_type:
      at: '//dt[starts-with(., "Returns")]/following-sibling::dd[1]/dl/dt'
      drop: strong
    see_also: {each: '.seealso dt', split: ',', description: Names of related functions}

- name: pam-modules # DocBook
  package: libpam-doc
  pages: usr/share/doc/libpam-doc/html/sag-pam_*.html
  count: 20
  fields:
    module: {at: h2.title, match: 'pam_\w+', also: [{at: .cmdsynopsis .command}]}
    summary: {at: h2.title, match: ' - (.*)', description: 'What the module is for, in one line'}
    synopsis: {at: .cmdsynopsis}
    options:
      each: '.section > .section:has(h3:contains("OPTIONS")) > .variablelist > dl > dt'
      fields: {name: {at: .}, description: {at: ., until: dt}}
    return_values:
      each: '.section > .section:has(h3:contains("RETURN VALUE")) dt'
      description: The codes that the module can return
    author:
      at: '.section > .section:has(h3:contains("AUTHOR")) > p:not(:matches(>\s+and))'
      match: '^(?:.*? written by )?([^<>]*?)[ ,.]*(?:[<>]|$)'
      also:
        - {at: '.section > .section:has(h3:contains("AUTHOR")) > p', match: 'written by (.*)'}
        - {at: '.section > .section:has(h3:contains("AUTHOR"))', drop: .titlepage}

- name: nim-modules # Nim's own tool
  package: nim-doc
  pages: usr/share/doc/nim/html/*.html
  skip: asyncdispatch # lists some imports twice
  where: 'div.section[id="12"]'
  count: 20
  fields:
    module: {at: h1.title, also: [{at: h1.title, match: '[^/]+$'}]}
    summary:
      at: '#content > p:not(:empty):not(:has(.examples_text)):not(pre ~ p)'
      description: The first paragraph about the module
      also: [{at: '#content > p:not(:empty):not(pre ~ p)', match: '^(.+) Example:$'}]
    imports: {each: 'div.section[id="6"] dl a', description: The modules that it imports}
    types: {each: 'div.section[id="7"] dt > pre > a:first-of-type', description: Names of the types that it defines}
    generated_on: {at: .footer small, match: 'Generated: (.*)', also: [{at: .footer small, match: 'Generated: (\S+)'}]}

- name: calf-plugins # written by hand
  package: calf-plugins
  pages: usr/share/doc/calf/*.html
  skip: Vinyl # has another plugin's name
  where: 'h2:matches(^Controls$) ~ ul'
  unless: 'h1:matches(^Headline)' # unfinished
  count: 20
  fields:
    name: {at: h1}
    description: {at: 'h2:matches(^Functionality)', until: h2, description: What the plugin does}
    tips: {at: 'h2:contains("Tips")', until: 'h2, .footer'}
    screenshot: {at: img.thumbnail, attr: src, format: uri}
    controls:
      each: 'h2:matches(^Controls$) ~ ul li:haschild(strong)'
      description: The knobs and switches
      fields: {name: {at: strong}, description: {at: strong, until: ul}}
      also: # without the nested items, or without the items that only group others
        - each: 'h2:matches(^Controls$) ~ ul > li:haschild(strong)'
          fields: {name: {at: strong}, description: {at: strong, until: hr}}
        - each: 'h2:matches(^Controls$) ~ ul > li:haschild(strong)'
          fields: {name: {at: strong}, description: {at: strong, until: ul}}
        - each: 'h2:matches(^Controls$) ~ ul li:haschild(strong):not(:has(ul))'
          fields: {name: {at: strong}, description: {at: strong, until: ul}}

- name: slurm-commands # man2html
  package: slurm-wlm-doc
  pages: usr/share/doc/slurm-wlm/html/*.html
  where: '#SECTION_SYNOPSIS'
  count: 20
  fields:
    command: {at: 'h2:has(#SECTION_NAME)', until: h2, match: '^\S+'}
    summary: {at: 'h2:has(#SECTION_NAME)', until: h2, match: ' - (.*)', description: 'What the command does, in one line'}
    usage: {at: 'h2:has(#SECTION_SYNOPSIS)', until: h2, also: [{at: 'h2:has(#SECTION_SYNOPSIS)', until: h2, match: '^(.*) Option\(s\) define'}]}
    version: {at: .slurm-title__version, match: '[\d.]+', description: The version of Slurm, also: [{at: .slurm-title__version}]}
    environment_variables:
      each: 'h2:contains("ENVIRONMENT VARIABLES") ~ dl:not(h2:contains("ENVIRONMENT VARIABLES") ~ h2:not(:contains("ENVIRONMENT VARIABLES")) ~ dl) > dt'
      description: Their names
    see_also:
      at: 'h2:has(#SECTION_SEE-ALSO)'
      until: 'h2, hr'
      split: ','
      also: [{at: 'h2:has(#SECTION_SEE-ALSO)', until: 'h2, hr', split: ' ?\(\d\)[,.]?|,'}]
