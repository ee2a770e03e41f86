- name: petsc-routines # Sphinx with MyST
  package: petsc3.18-doc
  pages: usr/share/doc/petsc3.18-doc/docs/docs/manualpages/*/*.html
  where: '#input-parameters, #input-parameter'
  fields:
    name: {at: article h1, drop: .headerlink}
    summary: {at: article h1 + p}
    input_parameters:
      each: '[id^=input-parameter] > ul > li'
      fields: {name: {at: ., match: '^(.*?) -'}, description: {at: ., match: ' - (.*)'}}
    level: {at: '#level > p'}
    source_file: {at: '#location > p'}
    see_also: {at: '#see-also > p', split: ','}

- name: libxml-modules # libxml2's own XSLT
  package: libxml2-doc
  pages: usr/share/doc/libxml2/html/html/libxml-*.html
  where: 'h2:contains("Table of Contents")'
  fields:
    module: {at: h2, match: '^Module (\S+)'}
    description: {at: 'table.navigation ~ p'}
    macros: {each: h3, match: '^Macro: (.*)', description: Their names}
    structures: {each: h3, match: '^Structure (.*)', description: Their names}
    functions:
      each: 'h3:matches(^Function: )'
      fields:
        name: {at: ., match: ': (.*)'}
        description: {at: 'following-sibling::*[2]'}

- name: curl-options # mandoc
  package: libcurl4-doc
  pages: usr/share/man/man3/CURLOPT_*.3.gz
  render: [mandoc, -Thtml]
  fields:
    option: {at: '#NAME + p', match: '^(\S+)'}
    purpose: {at: '#NAME + p', match: ' - (.*)'}
    default: {at: '#DEFAULT', until: h1}
    protocols: {at: '#PROTOCOLS', until: h1}
    added_in: {at: '#AVAILABILITY', until: h1, match: 'Added in (\d+(?:\.\d+)+)', description: The version that added the option}
    see_also:
      at: '#SEE_ALSO'
      until: h1
      split: ',| '
      also: [{at: '#SEE_ALSO', until: h1, split: '\(\d\)|,| '}]

- name: gap-chapters # GAPDoc
  package: gap-doc
  pages: usr/share/gap/doc/ref/chap[1-9]*.html
  skip: _mj # the same chapters again, for MathJax
  where: table.func
  fields:
    title: {at: h3 .Heading, also: [{at: h3}]}
    chapter_number: {at: h3, match: '^\d+', type: integer}
    sections: {each: h4 .Heading, description: Their titles, also: [{each: h4}]}
    functions:
      each: table.func tr
      description: Every function, operation, attribute or the like that the chapter documents
      fields:
        name: {at: code.func, match: '‣ (.*)'}
        kind: {at: .tdright, match: '^\( (.*) \)$'}

- name: boost-algorithms # BoostBook
  package: libboost1.74-doc
  pages: usr/share/doc/libboost1.74-doc/doc/html/boost/algorithm/*.html
  where: '.refentrytitle:matches(^Function)'
  fields:
    name: {at: .refentrytitle, match: '(\S+)$', also: [{at: .refnamediv p, match: '^(\S+)'}]}
    header: {at: .synopsis .comment a}
    parameters:
      each: 'td:matches(^Parameters:) + td tr'
      fields: {name: {at: 'td:first-child'}, description: {at: 'td + td'}}
    returns: {at: 'td:matches(^Returns:) + td'}
    notes: {each: .note td p}
    copyright_holder: {at: .copyright-footer, drop: p, match: '\d{4} (\D.*)'}

- name: prolog-libraries # SWI-Prolog's latex2html
  package: swi-prolog-doc
  pages: usr/share/swi-prolog/doc/Manual/*.html
  where: 'h2 .sec-title:contains("library(")'
  fields:
    library: {at: h2 .sec-title, match: '^library\((.*?)\)', also: [{at: h2 .sec-title, match: '^library\(.*?\)'}]}
    purpose: {at: h2 .sec-title, match: '\): (.*)'}
    section_number: {at: h2 .sec-nr}
    authors:
      at: 'body > dl.tags > dt:matches(^author$) + dd'
      split: '^- | - |, | and | \(.*\)'
      description: Those of the library as a whole
    predicates:
      each: dt.pubdef, dt.multidef
      fields:
        signature: {at: ., drop: .pred-tag}
        determinism: {at: .pred-tag, match: '\b(det|semidet|nondet|multi|failure|undefined)\b'}
