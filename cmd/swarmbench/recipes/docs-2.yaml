- name: scipy-functions # Sphinx with numpydoc
  package: python-scipy-doc
  pages: usr/share/doc/python-scipy-doc/html/reference/generated/scipy.[los]*.html
  where: dl.py.function
  unless: .math
  fields:
    name: {at: h1, drop: .headerlink, also: [{at: .descname}]}
    signature: {at: dt.sig, drop: '.headerlink, .viewcode-link'}
    summary: {at: dl.py > dd > p}
    parameters:
      each: '//dt[starts-with(., "Parameters")]/following-sibling::dd[1]/dl/dt'
      fields: {name: {at: strong}, type: {at: .classifier}}
    see_also: {each: '.seealso dt code, .seealso > p code'}
    added_in: {at: dl.py > dd > .versionadded, match: 'version (\S*\d)', description: The version that added the function}

- name: sfml-classes # Doxygen
  package: libsfml-doc
  pages: usr/share/doc/libsfml-dev/html/classsf_*.html
  skip: members
  fields:
    class_name: {at: .headertitle .title, match: '^(.*?) Class'}
    brief: {at: .contents > p, match: '^(.*) More\.\.\.'}
    header_file: {at: .contents > p > code, match: '<(.*)>'}
    public_member_functions:
      each: '//table[.//a[@name="pub-methods"]]//td[@class="memItemRight" or @class="memTemplItemRight"]/a[1]'
      description: Their names
    see_also: {each: .textblock dl.see a}

- name: grass-modules # written by hand, with a generated head
  package: grass-doc
  pages: usr/share/doc/grass-doc/html/[rvi].*.html
  where: '#parameters'
  fields:
    module: {at: h2 + em b}
    purpose: {at: '//h2[.="NAME"]', until: h2, match: ' - (.*)'}
    keywords: {at: '//h2[.="KEYWORDS"]', until: h2, split: ', '}
    flags:
      each: '#flags dt'
      fields: {flag: {at: .}, description: {at: ., until: dt}}
    authors: {at: '//h2[starts-with(normalize-space(.), "AUTHOR")]', until: h2}
    accessed: {at: p, match: '^Accessed: (.*)'}

- name: maxima-functions # Texinfo
  package: maxima-doc
  pages: usr/share/doc/maxima-doc/html/maxima_*.html
  where: '//h3[contains(., "Functions and Variables")]/following-sibling::dl[@class="def"]'
  unless: '(//dl[@class="def"])[25] | //dl[@class="def"]/dt[2]'
  fields:
    title: {at: h3, also: [{at: h3, match: '^[\d.]+ (.*)'}]}
    up: {at: 'a[accesskey=u]', description: The chapter that the page is in}
    definitions:
      each: dl.def > dt
      fields:
        name: {at: strong}
        kind: {at: .category, match: '(.*):', description: Function or option variable and so on}

- name: basic-functions # LibreOffice's help
  package: libreoffice-help-en-us
  pages: usr/share/libreoffice/help/en-US/text/sbasic/shared/031*.html
  where: '//h1[contains(., "Function")]/following-sibling::div/h3[contains(., "Return")]'
  fields:
    title: {at: '#DisplayArea h1'}
    description: {at: '#DisplayArea h1 ~ p', description: The first paragraph}
    syntax: {at: '//div[h3[contains(., "Syntax")]]/following-sibling::*[1]'}
    return_value: {at: '//div[h3[contains(., "Return")]]/following-sibling::*[1]'}
    error_codes: {each: p.embedded, match: '^\d+ .*'}
    example: {at: '//div[h3[contains(., "Example")]]/following-sibling::div//pre'}

- name: django-releases # Sphinx
  package: python-django-doc
  pages: usr/share/doc/python-django-doc/html/releases/*.*.*.html
  where: '//h1/following-sibling::p[1]/em'
  fields:
    version: {at: .section h1, match: 'Django (\S+)'}
    release_date: {at: .section h1 + p > em}
    summary: {at: .section h1 + p + p}
    bugfixes: {each: '//div[h2[starts-with(., "Bugfixes")]]/ul/li'}
