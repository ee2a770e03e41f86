package acting

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// set holds words in lower case. A phrase is held as its letters alone, so "add to" also matches "addTo".
type set map[string]bool

func setOf(lists ...string) set {
	s := set{}
	for _, word := range strings.Fields(strings.Join(lists, " ")) {
		s[strings.ReplaceAll(word, "-", "")] = true
	}
	return s
}

// longestPhrase is the most words in a phrase of any set.
const longestPhrase = 3

// leading returns how many of the first words make an entry, or zero.
func (s set) leading(words []string) int {
	for n := min(len(words), longestPhrase); n > 0; n-- {
		if s[strings.Join(words[:n], "")] {
			return n
		}
	}
	return 0
}

func (s set) is(words []string) bool { return s[strings.Join(words, "")] }

func (s set) among(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// verbsAfterObject are the verbs of languages that end a command with its verb, as in "Beitrag löschen".
const verbsAfterObject = `
	löschen loeschen loschen entfernen wiederherstellen zurücksetzen zuruecksetzen rückgängig stornieren abbestellen kündigen
	kuendigen deaktivieren aktivieren sperren entsperren freigeben genehmigen ablehnen leeren archivieren veröffentlichen abonnieren
	verwijderen herstellen annuleren uitschrijven goedkeuren afwijzen blokkeren uitschakelen inschakelen
	sil kaldır kaldir iptal iptal-et onayla reddet geri-al
	törlés eltávolítás
	削除 消去 取消 取り消し 取り消す キャンセル 解除 復元 承認 却下 無効化 有効化 退会 カートに入れる カートに追加
	삭제 제거 취소 복원 승인 거부 해지 탈퇴 비활성화 차단`

var (
	// verbs act wherever they stand as a command.
	verbs = setOf(verbsAfterObject, `
		delete remove destroy erase purge wipe discard revert rollback roll-back restore undo undelete untrash reset cancel revoke
		approve unapprove reject enable disable activate deactivate suspend terminate uninstall unpublish unsubscribe unfollow
		unwatch unlike unblock unlock unban unlink upvote downvote toggle reopen reboot restart regenerate
		add-to add-to-cart add-to-basket add-new mark-as mark-read mark-all mark-unread move-to empty-cart empty-basket empty-trash
		clear-all clear-cart clear-cache clear-history place-order buy-now
		supprimer effacer retirer annuler restaurer rétablir retablir désactiver desactiver activer approuver rejeter vider
		désabonner desabonner se-désabonner se-désinscrire désinscrire ajouter-au
		eliminar borrar quitar suprimir cancelar anular restaurar revertir deshacer desactivar activar aprobar rechazar vaciar
		darse-de-baja añadir-al
		excluir apagar deletar desfazer desativar ativar aprovar rejeitar adicionar-ao
		elimina eliminare cancella cancellare rimuovi rimuovere annulla ripristina disattiva attiva approva rifiuta svuota aggiungi-al
		in-den-warenkorb verwijder annuleer usuń usun anuluj przywróć przywroc zatwierdź odrzuć smazat odstranit zrušit
		radera ta-bort slett slet fjern poista șterge sterge διαγραφή hapus batalkan xóa xoá hủy ลบ
		удалить отменить восстановить отписаться отключить включить одобрить отклонить очистить заблокировать сбросить udalit
		видалити скасувати відновити حذف احذف إزالة إلغاء מחק מחיקה הסר
		删除 刪除 移除 撤销 撤銷 恢复 恢復 还原 清空 禁用 启用 停用 退订 批准 拒绝 加入购物车`)
	closingVerbs = setOf(verbsAfterObject)

	// ambiguousVerbs also name ordinary pages, as in /archive. They act only when they are aimed at something.
	ambiguousVerbs = setOf(`
		archive unarchive trash spam vote like dislike follow subscribe watch star unstar favorite favourite bookmark pin unpin flag
		publish close lock block ban mute hide dismiss accept decline deny confirm join leave clear empty add mark send resend merge
		install upgrade resolve complete duplicate clone move stop kill run retry refund promote demote drop rm del`)

	// filterNames are the ambiguous verbs that, as a parameter's name, more often choose what a list shows.
	filterNames = setOf(`archive star favorite favourite flag block hide empty complete run`)

	// dismissals may act, but more often leave a form for an ordinary page.
	dismissals = setOf(`cancel reset annuler cancelar annulla annuleren anuluj iptal отменить キャンセル 取消 취소`)

	// actionValues act as the value of an action parameter. Wikis and blogs lock a page whose editor is opened.
	actionValues = setOf(`edit save update create set insert start`)

	// objects are what follows a verb in a command, and seldom in a title.
	objects = setOf(`
		this these it all my me selected now permanently forever from to as up down
		account address attachment cart comment draft entry file image issue item key member message note order page photo post
		project record reply row subscription task thread ticket topic user version revision`)

	// titleWords follow a verb in a title, as in "Delete a project" and "Reset your password".
	titleWords = setOf(`a an your you or and vs is`)

	// proseFolders hold pages whose names are titles.
	proseFolders = setOf(`wiki help docs doc documentation manual guide guides tutorial tutorials faq kb support howto reference blog news
		article articles tag tags glossary hilfe aide ayuda`)

	writingMethods = setOf(`post put patch delete`)
	deletingIcons  = setOf(`trash delete remove`)

	actionParams = setOf(`do action act op operation cmd command task mode func method aktion accion azione`)
	// routeParams hold the path of applications that have one script.
	routeParams = setOf(`page p r route view`)
	// nameParams hold a page's name or a search, which may be any word.
	nameParams = setOf(`id title name slug topic article tag ns q query s search keyword term word`)
)

// maxUnspacedObject is the most characters beside the verb of a command that is written without spaces.
const maxUnspacedObject = 6

// unspacedCommand reads a command in Chinese, Japanese or Korean, where the verb shares a word with its object or ending.
func unspacedCommand(word string) bool {
	if utf8.RuneCountInString(word) == len(word) || !strings.ContainsFunc(word, isUnspaced) {
		return false
	}
	for _, ending := range []string{"する", "します", "하기"} {
		word = strings.TrimSuffix(word, ending)
	}
	for at := range word {
		before, after := word[:at], word[at:]
		if closingVerbs[after] && utf8.RuneCountInString(before) <= maxUnspacedObject ||
			verbs[before] && utf8.RuneCountInString(after) <= maxUnspacedObject && !strings.ContainsAny(after, "的のに方") {
			return true
		}
	}
	return verbs[word]
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
