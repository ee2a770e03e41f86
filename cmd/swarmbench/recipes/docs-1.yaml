- name: git-commands # AsciiDoc
  package: git-doc
  pages: usr/share/doc/git-doc/git-*.html
  where: '#_synopsis'
  fields:
    command: {at: '#header .sectionbody p', match: '^(\S+) - ', also: [{at: h1, match: '^\S+'}]}
    purpose: {at: '#header .sectionbody p', match: ' - (.*)', description: What the command does in one line}
    synopsis: {at: '#_synopsis + div'}
    options:
      each: '//div[h2[.="OPTIONS"]]/div/div[@class="dlist"]/dl/dt'
      description: The flags
    see_also: {each: '#_see_also + div a'}
    last_updated: {at: '#footer-text', match: 'Last updated (.*)', also: [{at: '#footer-text', match: 'Last updated (\S+)'}]}

- name: httpd-modules # Apache's XSLT
  package: apache2-doc
  pages: usr/share/doc/apache2-doc/manual/en/mod/mod_*.html
  fields:
    description: {at: '//table[@class="module"]//tr[contains(th, "Description")]/td'}
    status: {at: '//table[@class="module"]//tr[contains(th, "Status")]/td'}
    identifier: {at: '//table[@class="module"]//tr[contains(th, "Identifier")]/td'}
    source_file: {at: '//table[@class="module"]//tr[contains(th, "Source")]/td'}
    compatibility: {at: '//table[@class="module"]//tr[contains(th, "Compatibility")]/td', description: Of the module as a whole}
    directives:
      each: .directive-section
      fields:
        name: {at: h2, match: '^(\S+) Directive'}
        syntax: {at: './table[@class="directive"]//tr[contains(th, "Syntax")]/td'}
        default: {at: './table[@class="directive"]//tr[contains(th, "Default")]/td'}
        context: {at: './table[@class="directive"]//tr[contains(th, "Context")]/td'}

- name: gtk-methods # gi-docgen
  package: libgtk-4-doc
  pages: usr/share/doc/libgtk-4-doc/gtk4/method.[CIL]*.html
  count: 14
  fields:
    declaration: {at: .c-decl}
    description:
      at: .description > .docblock > p
      description: The first paragraph
    parameters:
      each: dl.arguments > dt
      fields:
        name: {at: .}
        type: {at: 'following-sibling::dd[1]/p[1]', match: 'Type: (.*)'}
    return_type: {at: .returns .arg-description > p, match: '^Type: (.*)', description: Type of the return value if there is one}
    available_since: {at: .description p, match: '^Available since:? ([\d.]*\d)'}

- name: ant-tasks # written by hand
  package: ant-doc
  pages: usr/share/doc/ant/manual/Tasks/*.html
  where: '//h3[.="Description"]/following-sibling::h3[.="Parameters"]'
  unless: '(//h3[.="Parameters"])[2] | (//h2)[2] | //h1 | //td[@rowspan]'
  fields:
    task: {at: h2, description: Name of the task}
    description:
      at: '//h3[.="Description"]'
      until: h3
      also: [{at: '//h3[.="Description"]/following-sibling::p'}]
    parameters:
      each: '//h3[.="Parameters"]/following-sibling::table[1]//tr[td]'
      fields:
        attribute: {at: './td[1]'}
        description: {at: './td[2]'}
        required: {at: './td[last()]'}
    first_example: {at: '//h3[starts-with(., "Example")]/following-sibling::pre', description: Code of the first example}

- name: pascal-routines # fpdoc
  package: fp-docs-3.2.2
  pages: usr/share/doc/fp-docs/3.2.2/rtl/sysutils/*.html
  skip: '/[^/]*[.-][^/]*\.html$'
  where: '//span[@class="kw"][.="function" or .="procedure"]'
  fields:
    name: {at: h1}
    summary: {at: h1 + p}
    source_position: {at: p, match: '^Source position: (.*)'}
    errors: {at: '//h2[.="Errors"]', until: h2}
    see_also:
      each: '//h2[.="See also"]/following-sibling::table[1]//tr'
      fields:
        name: {at: './td[1]'}
        description: {at: './td[3]'}
    example: {at: '//h2[.="Example"]/following-sibling::pre'}
