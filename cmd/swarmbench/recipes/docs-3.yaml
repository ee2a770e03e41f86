- name: csound-opcodes # DocBook
  package: csound-doc
  pages: usr/share/doc/csound-doc/html/[b-f]*.html
  where: '//h2[.="Syntax"]/following-sibling::pre'
  fields:
    opcode: {at: .refentrytitle}
    purpose: {at: .refnamediv p, match: '— (.*)'}
    description: {at: '//h2[.="Description"]', until: h2}
    syntax: {at: '//h2[.="Syntax"]', until: h2}
    see_also: {each: '//div[h2[.="See Also" or .="See also"]]//a[@href]'}
    new_in_version: {at: p, match: '^New in (?:Csound )?[vV]ersion:? (\S*\d)'}

- name: soup-objects # GTK-Doc
  package: libsoup2.4-doc
  pages: usr/share/gtk-doc/html/libsoup-2.4/Soup*.html
  fields:
    name: {at: .refentrytitle}
    short_description: {at: .refnamediv p, match: '— (.*)'}
    includes: {at: '//h2[.="Includes"]/following-sibling::pre'}
    functions:
      each: '//div[h2[.="Functions"]]//tr[td[@class="function_name"]]'
      fields: {name: {at: .function_name a}, return_type: {at: './td[1]'}}
    properties:
      each: '//tr[td[@class="property_name"]]'
      fields: {name: {at: .property_name}, type: {at: .property_type}, flags: {at: .property_flags}}

- name: node-modules # Node.js's own tool
  package: nodejs-doc
  pages: usr/share/doc/nodejs/api/*.html
  where: '//h2/following-sibling::blockquote[contains(., "Stability")]'
  unless: '(//h3)[30]'
  fields:
    title: {at: '#apicontent h2', drop: 'span, .srclink'}
    stability: {at: '#apicontent > blockquote', match: '^Stability: (.*)'}
    description: {at: '#apicontent > p', description: The first paragraph}
    sections: {each: '#apicontent > section > h3', drop: 'span, .srclink', description: The headings of the main sections}

- name: gnustep-classes # autogsdoc
  package: gnustep-base-doc
  pages: usr/share/GNUstep/Documentation/Developer/Base/Reference/NS*.html
  where: .method
  unless: '(//blockquote[@class="declared"])[2] | (//div[@class="method"])[40]'
  fields:
    title: {at: h1}
    authors: {each: '//h3[.="Authors"]/following-sibling::dl[1]/dt', match: '^([^(]*\w)', description: Their names}
    copyright: {at: p, match: '^Copyright: (.*)'}
    declared_in: {at: .declared dd}
    methods:
      each: .method
      fields: {name: {at: h3}, availability: {at: .availability, match: 'Availability: (.*)'}}

- name: cmake-policies # Sphinx
  package: cmake-doc
  pages: usr/share/doc/cmake-data/html/policy/*.html
  fields:
    policy: {at: h1, drop: .headerlink}
    summary: {at: '//h1/following-sibling::p'}
    new_in_version: {at: h1 + .versionadded, match: 'version (\S*\d)'}
    note: {at: .admonition.note, drop: .admonition-title}
    next_topic: {at: '//h4[.="Next topic"]/following-sibling::p'}

- name: haskell-modules # Haddock
  package: libghc-aeson-doc
  pages: usr/share/doc/libghc-aeson-doc/html/Data-*.html
  unless: '(//div[@class="top"])[30]'
  count: 8
  fields:
    module: {at: '#module-header .caption'}
    license: {at: '//tr[th="License"]/td'}
    maintainer: {at: '//tr[th="Maintainer"]/td', also: [{at: '//tr[th="Maintainer"]/td', match: '(.*) <'}]}
    language: {at: '//tr[th="Language"]/td'}
    description: {at: '#description .doc'}
