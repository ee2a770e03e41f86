package acting

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html/atom"

	"github.com/swarmtab/swarmtab/crawl/scope"
	"github.com/swarmtab/swarmtab/schema/dom"
)

const site = "https://site.example/"

func resolve(t *testing.T, ref string) scope.URL {
	u, ok := scope.Resolve(site, ref)
	require.True(t, ok, ref)
	return u
}

func TestAddressesThatMayAct(t *testing.T) {
	for ref := range strings.FieldsSeq(`
		/doku.php?id=start&do=x&sectok=4f2a /go?_wpnonce=a1b2c3 /go?authenticity_token=x /go?csrfmiddlewaretoken=x /go?sesskey=Ab3
		/go?token=0f3a9c1e77 /go?__RequestVerificationToken=x /go?task=x&0123456789abcdef0123456789abcdef=1 /cart/x/form_key/Zx81kQ0pLm/
		/posts/3/delete /posts/delete/3 /posts/3/Delete/ /user/remove/alice /delete_user.php?n=3 /doDelete.do /deletepost.php /admin/userdelete
		/delete-account /remove-from-cart /delete-all-posts /admin_post_delete.php?id=3 /articles/12/remove-tag /blog/delete/5 /wiki/Page/delete
		/?do=revert&rev=1 /?action=trash&post=1 /?do=edit /?task=article.publish /?op=markRead /?do%5Bdelete%5D=1 /media.php?delete=a.png
		/?add-to-cart=12 /?vote=up /?what=delete /index.php?r=post/delete&id=1 /index.php?page=delete_user /#/items/3/delete
		/blog/delete/my-post /?deleteid=8 /?delid=5 /?del=5 /deluser.php?n=1 /del_user.php /?action=delpost /post-new.php /index.php/delete /index.php/Delete?id=3 /messages/12/archive /vote?id=3 /like.php?post=3 /issues/7/close /orders/7/cancel /newsletter/unsubscribe
		/beitrag/4/loeschen /beitrag/4/löschen /?aktion=entfernen /article/4/supprimer /?accion=eliminar /post/4/excluir /post/4/elimina
		/bericht/4/verwijderen /wpis/4/usun /запись/4/удалить /記事/4/削除 /文章/4/删除 /글/4/삭제`) {
		assert.True(t, Address(resolve(t, ref)), ref)
	}
}

func TestAddressesOfOrdinaryPages(t *testing.T) {
	for ref := range strings.FieldsSeq(`
		/ /posts/3 /posts/3/edit /posts/new /whats-new /hotels?star=4 /list?block=2 /list?mode=new /products/del-monte /delta /edit.php?post_type=page /archive /archive/2024/05 /?archive=2024-05 /archive?page=2 /watch?v=abc /trash /subscribe
		/blog/how-to-delete-your-account /how-to-delete /deleting-files /deleted-scenes /products/stain-remover /products/removers /delete-your-account
		/help/delete-account /wiki/Delete /wiki/Delete_key /index.php/Delete /index.php/Reset_button /blog/2024/05/delete-facebook /2024/05/remove-rust /t/123/how-to-delete-posts
		/doku.php?id=delete /doku.php?id=wiki:deleting&do=revisions /doku.php?do=login&sectok= /search?q=delete /?show_deleted=1
		/list?pageToken=CgwI8Z2x0aaa /list?next_token=0f3a9c1e77 /coins?token=ETH /docs/csrf/overview /docs/csrf-protection /?mode=list /?action=view&id=3`) {
		assert.False(t, Address(resolve(t, ref)), ref)
	}
}

func signOf(t *testing.T, source string) Sign {
	doc, err := dom.ParseString(source, site)
	require.NoError(t, err)
	link := dom.Find(doc.Root, atom.A)
	return Link(link, resolve(t, dom.Attr(link, "href")))
}

func TestSignsOfALinksElement(t *testing.T) {
	for want, links := range map[Sign][]string{
		OtherMethod: {
			`<a href="/p/1" data-method="DELETE" data-confirm="Sure?">Destroy</a>`, `<a href="/p/1" data-turbo-method="post">Go</a>`,
			`<a href="/p/1" hx-delete="/p/1">Go</a>`, `<a href="/p/1" data-hx-post>Go</a>`,
		},
		Command: {
			`<a href="/x" data-confirm="Sure?">Go</a>`, `<a href="/x" data-turbo-confirm="Sure?">Go</a>`, `<a href="/x" onclick="return confirm('Sure?')">Go</a>`,
			`<a href="/x" @click="askToConfirm">Go</a>`, `<a href="/x" class="btn js-confirm">Go</a>`,
			`<a href="/x">Delete</a>`, `<a href="/x"> [<b>LÖSCHEN</b>] </a>`, `<a href="/x">Supprimer</a>`, `<a href="/x">Удалить</a>`, `<a href="/x">削除</a>`,
			`<a href="/x">Add to cart</a>`, `<a href="/x" title="Remove">×</a>`, `<a href="/x" aria-label="Delete"></a>`,
			`<a href="/x"><img alt="Eliminar"></a>`, `<a href="/x"><img src="/i/delete.gif"></a>`, `<a href="/x"><i class="fa fa-trash"></i></a>`, `<a href="/x">🗑</a>`,
			`<a href="/x"><svg><title>Delete</title></svg></a>`, `<a href="/x"><svg><use href="#icon-trash"/></svg></a>`,
			`<a href="/x"><input type="button" value="Delete"></a>`, `<a href="/x"><button onclick="return confirm()">Go</button></a>`,
		},
		Phrase: {
			`<a href="/x">Delete this comment</a>`, `<a href="/x">Remove old API</a>`, `<a href="/x">Beitrag löschen</a>`, `<a href="/x">Mark all read</a>`,
			`<a href="/x">記事を削除する</a>`, `<a href="/x">删除文件</a>`, `<a href="/x">댓글 삭제</a>`, `<a href="/x?n=1">Archive</a>`, `<a href="/x/7">Close issue</a>`,
			`<a href="/blog/my-post">Delete post</a>`, `<a href="/x">Delete this item from my list</a>`,
			`<a href="/x" aria-label="Delete the report for March 2024"></a>`, `<a href="/x">Cancel</a>`, `<a href="/x?id=3&to=spam">Spam</a>`,
		},
		Wordless: {`<a href="/x"><img src="/photo.jpg"></a>`, `<a href="/x">»</a>`},
		Titled: {
			`<a href="/x" rel="nofollow">Old revisions</a>`, `<a href="/x" data-method="get">Go</a>`, `<a href="/x">#12</a>`,
			`<a href="/x">How to delete your account</a>`, `<a href="/x">Deleting files</a>`, `<a href="/x">Delete a project</a>`, `<a href="/x">Reset your password</a>`,
			`<a href="/help/12">Delete everything that you no longer need</a>`, `<a href="/help/closing-up">Delete old drafts</a>`,
			`<a href="/remove-wine-stains">Remove wine stains</a>`, `<a href="/doku.php?id=wiki:delete" title="wiki:delete">Delete</a>`,
			`<a href="/news/7">Reset done</a>`, `<a href="/index.php/Delete">Delete</a>`, `<a href="/old">Archive</a>`, `<a href="/comments?status=spam">Spam (3)</a>`, `<a href="/archive/2024">Archive</a>`, `<a href="/p/1">Star Wars</a>`, `<a href="/p/1">Stain remover</a>`,
			`<a href="/x">削除の方法</a>`, `<a href="/x">删除文件的方法</a>`,
		},
	} {
		for _, link := range links {
			assert.Equal(t, want, signOf(t, link), link)
		}
	}
}

func FuzzAnyLinkIsJudged(f *testing.F) {
	f.Add("/posts/3/delete?r=a/b&do=x#/y?z", "削除する")
	f.Fuzz(func(t *testing.T, ref, content string) {
		u, ok := scope.Resolve(site, ref)
		doc, err := dom.ParseString("<a>"+content, site)
		if !ok || err != nil || dom.Find(doc.Root, atom.A) == nil {
			return
		}
		Address(u)
		assert.LessOrEqual(t, Link(dom.Find(doc.Root, atom.A), u), OtherMethod)
	})
}
