- name: tcllib-packages # doctools
  package: tcllib
  pages: usr/share/doc/tcllib/html/*.html
  where: '#synopsis'
  fields:
    summary: {at: '#name p', match: ' - (.*)', description: What the package is for}
    requires: {each: .doctools_requirements li, match: '^package require (.*)', also: [{each: .doctools_requirements li}]}
    commands: {each: .doctools_syntax li, description: Each with its arguments}
    keywords: {at: '#keywords p', split: ', '}
    category: {at: '#category p'}

- name: sdl-functions # DocBook's DSSSL stylesheets
  package: libsdl1.2-dev
  pages: usr/share/doc/libsdl1.2-dev/docs/html/sdl*.html
  where: .FUNCDEF
  fields:
    function: {at: h1}
    purpose: {at: .REFNAMEDIV, match: ' -- (.*)'}
    prototype: {at: .FUNCSYNOPSIS, drop: .FUNCSYNOPSISINFO, also: [{at: .FUNCSYNOPSIS}]}
    description: {at: '.REFSECT1 > h2:matches((?i)^description)', until: h2}
    return_value: {at: '.REFSECT1 > h2:matches((?i)^return)', until: h2}
    see_also: {each: '.REFSECT1:haschild(h2:matches((?i)^see also)) a[href]'}

- name: proftpd-modules # written by hand
  package: proftpd-doc
  pages: usr/share/doc/proftpd-doc/contrib/mod_*.html
  where: 'h2:contains("Directives")'
  fields:
    module: {at: center h2 code}
    source_file: {at: body, match: 'contained in .{0,25}?(\S+\.c)\b', description: The module's C file}
    directives:
      each: '//strong[starts-with(., "Syntax")][not(contains(following-sibling::text(), "ftpdctl"))]'
      fields:
        name: {at: 'preceding-sibling::*[1]'}
        syntax: {at: ., until: strong}
        default: {at: 'following-sibling::strong[starts-with(., "Default")]', until: strong}
    copyright: {at: body, match: '© (Copyright .*?) All Rights'}

- name: gromacs-tools # Sphinx
  package: gromacs-data
  pages: usr/share/doc/gromacs/html/onlinehelp/gmx-*.html
  fields:
    command: {at: .body h1, drop: .headerlink}
    synopsis: {at: '#synopsis pre'}
    description: {at: '#description > h2', until: h2}
    input_files:
      each: '#options > p:contains("specify input files") + dl > dt'
      fields:
        option: {at: code}
        default_name: {at: ., match: '\] \((.*?)\)'}
    other_options:
      each: '#options > p:matches(^(Other options|Options):) + dl > dt'
      fields:
        option: {at: code}
        description: {at: ., until: dt}
    known_issues: {each: '#known-issues li'}

- name: puzzle-games # Halibut
  package: sgt-puzzles
  pages: usr/share/sgt-puzzles/help/en/*.html
  where: 'h2:contains("controls")'
  fields:
    game: {at: h1, match: ': (.*)'}
    chapter: {at: h1, match: 'Chapter (\d+)', type: integer}
    rules: {at: h1, until: h2, description: The text that introduces the game}
    controls: {at: 'h2:contains("controls")', until: 'h2, hr'}
    parameters:
      each: 'h2:contains("parameters") ~ dl > dt'
      fields: {name: {at: .}, description: {at: ., until: dt}}
    version: {at: address, match: 'version (.*)\]'}

- name: groovy-classes # Groovydoc
  package: groovy-doc
  pages: usr/share/doc/groovy/gapi/groovy/*/[A-Z]*.html
  where: 'h2.title:contains("] Class ")'
  fields:
    class_name: {at: h2.title, match: 'Class (.*)'}
    package: {at: .subTitle strong}
    interfaces: {at: '.description dt:contains("All Implemented") + dd', split: ', '}
    authors: {each: '.description dl:haschild(dt:contains("Authors:")) > dd'}
    constructors: {each: 'table[summary^="Constructors Summary"] td > code:first-child'}
    methods:
      each: 'table[summary^="Methods Summary"] tr:haschild(td)'
      description: The class's own, without those it inherits
      fields:
        name: {at: 'td:last-child > code > strong'}
        return_type: {at: 'td:nth-child(2)'}
      also:
        - each: 'table[summary^="Methods Summary"] tr:haschild(td)'
          fields:
            name: {at: 'td:last-child > code > strong'}
            return_type: {at: 'td:nth-child(2)', match: '^(?:(?:public|protected|static|final|abstract) )*(.*)'}
