- name: macaulay-functions # Macaulay2's own tool
  package: macaulay2-common
  pages: usr/share/doc/Macaulay2/Macaulay2Doc/html/_[a-z]*.html
  where: '//li[starts-with(normalize-space(), "Inputs:")]'
  fields:
    name: {at: h1, match: '^(.*?)(?: -- |$)'}
    summary: {at: h1, match: ' -- (.*)'}
    usage: {at: '//dl[dt[starts-with(., "Usage")]]', drop: dt}
    inputs: {each: '//li[starts-with(normalize-space(), "Inputs:")]/ul/li'}
    outputs: {each: '//li[starts-with(normalize-space(), "Outputs:")]/ul/li'}
    see_also:
      each: '//div[h2[.="See also"]]/ul/li'
      fields: {name: {at: ., match: '^(.*?)(?: -- |$)'}, description: {at: ., match: ' -- (.*)'}}

- name: penlight-modules # LDoc
  package: lua-penlight-dev
  pages: usr/share/doc/lua-penlight-dev/docs/libraries/*.html
  where: .function_list
  unless: '(//td[@class="name"])[30] | //h2/a[@href="#Tables" or @href="#Fields"]'
  fields:
    module: {at: '#content h1 code'}
    summary: {at: '#content h1 + p'}
    dependencies: {at: '#content > p', match: 'Dependencies: (.*)', split: ', '}
    functions:
      each: .function_list tr
      fields: {signature: {at: .name}, summary: {at: .summary}}

- name: ocaml-modules # ocamldoc
  package: libbatteries-ocaml-doc
  pages: usr/share/doc/libbatteries-ocaml-doc/html/api/Bat*.html
  skip: BatLogger # its author's firm would pass for a second author
  where: '//body[div[@class="info module top"]//b[.="Author(s):"]]/pre/span[starts-with(@id, "VAL")]'
  unless: '(//pre)[35]'
  fields:
    module: {at: h1 a}
    description: {at: .info.top > .info-desc, also: [{at: .info.top > .info-desc > p}]}
    authors:
      at: .info.top li
      match: '^Author\(s\): (.*)'
      split: ', '
      also: [{at: .info.top li, match: '^Author\(s\): (.*)', split: ', | \([^)]*\)'}]
    values:
      each: '//pre[span[starts-with(@id, "VAL")]]'
      fields:
        name: {at: ., match: '^val (.*?) : '}
        type: {at: ., match: ' : (.*)'}

- name: berkeleydb-methods # Sandcastle
  package: db5.3-doc
  pages: usr/share/doc/db5.3-doc/csharp/html/M_*.htm
  where: '//div[@class="summary"]/following::div[@id="parameters"]//dd'
  # Only the site's scripts can say which language's punctuation shows in these places.
  unless: '.summary .languageSpecificText, #parameters br ~ * .languageSpecificText, #syntaxSection > a .languageSpecificText'
  fields:
    summary: {at: .summary}
    namespace: {at: '//b[.="Namespace:"]/following-sibling::a'}
    assembly: {at: '[sdata=assembly]'}
    csharp_syntax: {at: '[codelanguage=CSharp] pre', description: The declaration in C#}
    parameters:
      each: '#parameters dl'
      fields:
        name: {at: dt}
        description: {at: dd > br, until: dt}
    return_value: {at: '//h4[.="Return Value"]', until: 'h1, h4'}

- name: racket-classes # Scribble
  package: racket-doc
  pages: usr/share/doc/racket/gui/*_.html
  skip: ___
  where: '//p[contains(., "superclass:")]'
  unless: '(//div[@class="RBackgroundLabelInner"])[30]'
  fields:
    class_name: {at: .main .RktValDef}
    superclass: {at: '(//table[@class="boxed RBoxed"])[1]//p', match: '^superclass: (.*)'}
    extends: {each: '(//table[@class="boxed RBoxed"])[1]//table[contains(., "extends:")]//a'}
    description: {at: '(//div[table[@class="boxed RBoxed"]])[1]/following-sibling::div[1]', description: The first paragraph}
    methods:
      each: '//blockquote[div[@class="RBackgroundLabel SIEHidden"][.="method"]]//a[contains(@class, "RktValDef")]'
      description: Their names

- name: postfix-daemons # man2html
  package: postfix-doc
  pages: usr/share/doc/postfix/html/*.8.html
  fields:
    name: {at: pre, match: 'NAME (.*?) - '}
    purpose: {at: pre, match: 'NAME .*? - (.*?) SYNOPSIS'}
    synopsis: {at: pre, match: 'SYNOPSIS (.*?) DESCRIPTION'}
    configuration_parameters:
      each: '//pre/b[a[starts-with(@href, "postconf.5.html#")]][contains(normalize-space(), " (")]'
      match: '^(\S+) \('
      description: Their names
    history: {at: pre, match: ' HISTORY (.*?) (?:AUTHOR|LICENSE)'}
