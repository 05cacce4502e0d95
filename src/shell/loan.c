#include "shell/loan.h"

#include "base/log.h"

/* A card has one master, so every screen is lent that is on the loan's card, or has come to be. */
static void cover_card(struct shell_group *group, const struct shell *asked)
{
	shell_for_each(shell, group) {
		if (shell == asked || screen_shares_card(shell->screen, asked->screen)) {
			shell->is_lent = true;
			screen_set_lent(shell->screen, true);
		}
	}
}

void loan_apply(struct shell_group *group)
{
	if (group->changed)
		group->changed(group->data);
	if (group->loan.shell)
		cover_card(group, group->loan.shell);
}

void loan_end(struct shell_group *group)
{
	if (!group->loan.shell)
		return;
	log_info("taking back the output \"%s\"", screen_name(group->loan.shell->screen));
	group->loan = (struct loan){ 0 };
	shell_for_each(shell, group) {
		if (shell->is_lent)
			screen_set_lent(shell->screen, false);
		shell->is_lent = false;
	}
	loan_apply(group);
}
