// A guest plays a bot through a generated client. docs/sdks.md says how to run this.

import java.util.UUID;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

public class Play {
    public static void main(String[] args) throws ApiException {
        ApiClient client = new ApiClient();
        client.updateBaseUri(args[0]);
        String token = new UsersApi(client).createGuest().getToken();
        // The generated client does not send the token by itself.
        client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));

        NewGame wanted = new NewGame()
            .addPlayersItem(new NewPlayer().name("Ada"))
            .addPlayersItem(new NewPlayer().bot(BotLevel.EASY))
            .maxPlayers(2)
            .autoDeal(true);
        Game game = new GamesApi(client).createGame(wanted, freshKey(), null, null).getGame();
        MovesApi moves = new MovesApi(client);
        while (game.getStatus() == GameStatus.PLAYING) {
            MoveList first = new MoveList().addMovesItem(game.getYou().getLegalMoves().get(0));
            game = moves.makeMoves(game.getId(), first, game.getVersion(), freshKey(), null).getGame();
        }
        Game finished = new UsersApi(client).listMyGames(null, null, true, null).getGames().get(0);
        System.out.println("Winner: " + finished.getPlayers().get(finished.getWinners().get(0)).getName());

        // Today's puzzle is solved with the line that an analysis finds.
        PuzzlesApi puzzles = new PuzzlesApi(client);
        Puzzle puzzle = puzzles.getDailyPuzzle(null);
        SeenPosition seen = new SeenPosition().hand(puzzle.getHand());
        for (Pile pile : puzzle.getPiles()) {
            seen.addPilesItem(new GivenPile().name(pile.getName()).cards(pile.getCards()));
        }
        PuzzleMoves line = new PuzzleMoves().moves(new AnalysisApi(client).analyzePosition(seen).getBestMoves());
        System.out.println("Puzzle: " + puzzles.tryPuzzle(puzzle.getId(), line).getStatus());
        System.out.println("Streak: " + new RecordsApi(client).getMe().getPuzzles().getStreak());
    }

    private static String freshKey() {
        return UUID.randomUUID().toString();
    }
}
