#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "asset/loader.h"
#include "frame/screen.h"
#include "server/job.h"

/* What transactions work on. The daemon fills it in, and owns all that it points to. */
struct server {
	sd_event *loop;
	struct scene *scene;
	struct scene_clock *clock;
	struct screen_group *screens;
	struct asset_loader *loader;
	const char *asset_folder;
	bool refuses_shaders;                /* that come over the socket */
	bool copies_files;                   /* that clients hand over, after their requests */
	bool ignores_saves;                  /* of the files that the settings lead to */
	const struct method *const *methods; /* ends with NULL */
	/* For the methods. The server knows nothing of them. */
	struct shell_group *shells;
	struct controls *controls;
	struct sound *sound;
	struct state *state;

	/* Changes have been kept or undone, or a client has gone. Neither may use the journal. */
	void (*settled)(struct server *server, bool has_changed);
	void (*session_closed)(struct server *server, uint64_t serial);
	/* A file that was saved has been read again. */
	void (*reloaded)(struct server *server);

	struct ipc_server *ipc;
	struct list sessions, reloads;
	struct job_queue long_lines, screenshots;
	bool is_restoring;          /* the saved state, so requests wait */
	uint64_t last_serial;       /* of sessions and transactions */
	uint64_t committed_journal; /* the number of the last that was kept */
	unsigned first_stages;      /* that are still loading */
	struct list stage_seekers;  /* transactions that may be after one of those */
	bool awaits_schedule;       /* the settings' one has yet to take effect */
};

/* Once it has its loader. */
void server_init(struct server *server);
/* As sd_event_loop, but frames go on during a long transaction. */
int server_run(struct server *server);
/* Ends the sessions. It need not have been initialised. */
void server_finish(struct server *server);

/* Keeps the changes in the scene's journal, or undoes them. */
void server_settle(struct server *server, bool keep);

#endif
